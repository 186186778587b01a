/** Calls to our own routes. Failures carry the server's line and its `status`. */

/** Browsers refuse `keepalive` once 64 KiB of such requests are under way. */
const KEEPALIVE_CHARS = 8000;
const TIMEOUT_MS = 30000;
const ARRAYS = { F64: Float64Array, F32: Float32Array, I16: Int16Array, U8: Uint8Array };

/** @typedef {{workspace: string, coder: string, person: number}} Address What a tab has open. */

/** The routes of one coding. Each call says whose it is, and in which workspace. */
export function routesOf({ workspace, coder, person }) {
  const headers = { "ECS-Workspace": workspace, "ECS-Coder": encodeURIComponent(coder) };
  const path = (name) => `/ecs/persons/${person}/${name}`;
  return {
    get: (name) => get(path(name), { headers }),
    getArrays: (name) => getArrays(path(name), { headers }),
    getBlob: async (name) => (await request(path(name), { headers })).blob(),
    post: (name, data) => post(path(name), data, headers),
  };
}

async function request(path, options) {
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const response = await fetch(path, { signal, ...options }).catch(() => {
    throw new Error("The app does not answer. Check that it is running.");
  });
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({}));
  const message = error ?? `The app answered ${response.status} ${response.statusText}.`;
  throw Object.assign(new Error(message), { status: response.status });
}

export const get = async (path, options) => (await request(path, options)).json();

async function post(path, data, address) {
  const body = JSON.stringify(data);
  const headers = { ...address, "Content-Type": "application/json" };
  const keepalive = body.length < KEEPALIVE_CHARS;
  return (await request(path, { method: "POST", headers, body, keepalive })).json();
}

/** Flat typed arrays by name, from a safetensors file. */
export async function getArrays(path, options) {
  const buffer = await (await request(path, options)).arrayBuffer();
  const start = 8 + new DataView(buffer).getUint32(0, true);
  const header = JSON.parse(new TextDecoder().decode(buffer.slice(8, start)));
  const view = ({ dtype, data_offsets: [from, to] }) =>
    new ARRAYS[dtype](buffer, start + from, (to - from) / ARRAYS[dtype].BYTES_PER_ELEMENT);
  return Object.fromEntries(Object.entries(header).map(([name, place]) => [name, view(place)]));
}
