// The frame around every page.
import { adoptToken } from "./api.js";
import { html, render, useRef } from "./html.js";
import { Icon } from "./icons.js";
import { List, mergeList } from "./list.js";
import { Owner, useOwner } from "./owner.js";
import { href, useRoute } from "./route.js";
import { Connection } from "./status.js";
import { useStream } from "./stream.js";
import { applyTheme, ThemeButton } from "./theme.js";

function Frame({ stream, home, crumbs = [], children }) {
  document.title = [...crumbs.slice(-1), "Lateen"].join(" · ");
  return html`
    <header class="bar">
      <a class="brand" href=${home}><img src="/icon.svg" alt="" />Lateen</a>
      <nav class="crumbs" aria-label="You are here">
        ${crumbs.length > 0 && html`<a href=${home}>All</a>`}
        ${crumbs.map((crumb) => html`<span title=${crumb}>${crumb}</span>`)}
      </nav>
      ${stream.data && html`<span class="context" title=${stream.data.cluster}><${Icon} name="cluster" /><span>${stream.data.cluster}</span></span>`}
      <${Connection} stream=${stream} />
      <${ThemeButton} />
    </header>
    <main>${children}</main>`;
}

function OwnerPage({ route, home }) {
  const stream = useOwner(route.key);
  return html`<${Frame} stream=${stream} home=${home} crumbs=${route.key.split("/").slice(1)}><${Owner} stream=${stream} route=${route} /><//>`;
}

function App() {
  const route = useRoute();
  // Once the list has been shown it stays up to date, so that going back to it is instant.
  const listParams = useRef();
  if (!route.key) listParams.current = route.params;
  const list = useStream(listParams.current && "owners", mergeList);
  const home = href("", listParams.current);
  if (route.key) return html`<${OwnerPage} key=${route.key} route=${route} home=${home} />`;
  return html`<${Frame} stream=${list} home=${href("")}><${List} stream=${list} route=${route} /><//>`;
}

adoptToken();
applyTheme();
render(html`<${App} />`, document.getElementById("app"));
