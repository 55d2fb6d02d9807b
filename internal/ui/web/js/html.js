// Components are Preact's, written as tagged templates. Whatever is interpolated stays text.
import htm from "../lib/htm/htm.js";
import { h } from "../lib/preact/preact.js";

export { render } from "../lib/preact/preact.js";
export { useEffect, useLayoutEffect, useMemo, useRef, useState } from "../lib/preact/hooks.js";

export const html = htm.bind(h);
