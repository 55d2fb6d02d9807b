// The address says what is shown: #/?q=shop for the list, #/Application/default/shop?tab=objects for an owner.
import { adoptToken } from "./api.js";
import { useLayoutEffect, useState } from "./html.js";

function current() {
  const [path, query] = location.hash.replace(/^#\/?/, "").split("?");
  return { key: path, params: Object.fromEntries(new URLSearchParams(query)) };
}

export function href(key, params = {}) {
  const query = String(new URLSearchParams(Object.entries(params).filter(([, value]) => value)));
  return `#/${key}${query && "?"}${query}`;
}

// useRoute returns the owner's key or "", the parameters, and a way to set some that adds nothing to the history.
export function useRoute() {
  const [route, setRoute] = useState(current);
  useLayoutEffect(() => {
    const changed = () => (adoptToken() ? location.reload() : setRoute(current()));
    addEventListener("hashchange", changed);
    return () => removeEventListener("hashchange", changed);
  }, []);
  const set = (params) => {
    const now = current();
    history.replaceState(null, "", href(now.key, { ...now.params, ...params }));
    setRoute(current());
  };
  return { ...route, set };
}
