// Requests to the server, with the token that it printed.
const storageKey = "lateen-token";

// adoptToken moves a token from the address to storage, where this origin's other tabs find it.
export function adoptToken() {
  const [, token] = location.hash.match(/^#token=(\w+)$/) ?? [];
  if (token) {
    localStorage.setItem(storageKey, token);
    history.replaceState(null, "", "#/");
  }
  return Boolean(token);
}

async function request(path, options) {
  const headers = { Authorization: `Bearer ${localStorage.getItem(storageKey)}` };
  const response = await fetch(`/api/${path}`, { ...options, headers });
  if (!response.ok) {
    const { message } = await response.json().catch(() => ({ message: response.statusText }));
    throw Object.assign(new Error(message), { status: response.status });
  }
  return response;
}

export const get = async (path, signal) => (await request(path, { signal })).json();

export const post = async (path, body) => (await request(path, { method: "POST", body: JSON.stringify(body) })).json();

// updates yields each line of JSON that the server pushes.
export async function* updates(path, signal) {
  const reader = (await request(path, { signal })).body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop();
    yield* lines.map((line) => JSON.parse(line));
  }
}

export const ownerPath = (key) => `owners/${key.split("/").map(encodeURIComponent).join("/")}`;
