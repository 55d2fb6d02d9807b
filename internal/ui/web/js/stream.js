// Keeps a component up to date with what the server pushes.
import { updates } from "./api.js";
import { useEffect, useState } from "./html.js";

const retryDelay = 1500;

// useStream returns the data so far, and the link: connecting, live, lost, or refused with an error.
// merge(data, update, fresh) makes the next data; a fresh update is the first of a connection.
export function useStream(path, merge) {
  const [state, setState] = useState({ link: "connecting" });
  const visible = useVisible();
  useEffect(() => {
    // A browser allows a server only six connections, so a hidden tab gives up its own.
    if (!path || !visible) return;
    const control = new AbortController();
    follow(path, merge, setState, control.signal);
    return () => control.abort();
  }, [path, visible]);
  return state;
}

async function follow(path, merge, setState, signal) {
  while (!signal.aborted) {
    let error;
    try {
      let count = 0;
      for await (const update of updates(path, signal)) {
        const fresh = count++ === 0;
        setState(({ data }) => ({ link: "live", data: merge(data ?? {}, update, fresh) }));
      }
    } catch (caught) {
      error = caught;
    }
    if (signal.aborted) return;
    setState(({ data }) => ({ link: error?.status ? "refused" : "lost", error, data }));
    await new Promise((resolve) => setTimeout(resolve, retryDelay));
  }
}

function useVisible() {
  const [visible, setVisible] = useState(!document.hidden);
  useEffect(() => {
    const changed = () => setVisible(!document.hidden);
    document.addEventListener("visibilitychange", changed);
    return () => document.removeEventListener("visibilitychange", changed);
  }, []);
  return visible;
}
