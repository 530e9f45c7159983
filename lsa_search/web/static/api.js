// Asks the server. A failure is an Error whose message can be shown as it is.

export async function ask(path, parameters = {}, signal = undefined) {
  const given = Object.entries(parameters).filter(([, value]) => value !== undefined);
  const response = await fetch(`api/${path}?${new URLSearchParams(given)}`, { signal }).catch(
    (error) => {
      throw signal?.aborted ? error : new Error("The server does not answer. Has it been stopped?");
    },
  );
  if (response.ok) return response.json();
  const body = await response.json().catch(() => ({}));
  const message = body.error ?? `The server refused the request (${response.status}).`;
  throw Object.assign(new Error(message), { refused: response.status < 500 });
}

// Each call of the function that this returns gives a new signal, and aborts the one before.
export function latestOnly() {
  let controller;
  return () => {
    controller?.abort();
    controller = new AbortController();
    return controller.signal;
  };
}
