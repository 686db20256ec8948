// A personal server's cookie only reads; web/access_key.py says why. This sends the second secret.
// It is a plain script, loaded before all others, so that no request leaves without it.
{
  const STORED = "hookwright-proof";
  const handedOver = location.hash.match(/^#proof=(\w+)$/);
  if (handedOver) {
    localStorage.setItem(STORED, handedOver[1]);
    history.replaceState(history.state, "", location.pathname + location.search);
  }

  const plainFetch = window.fetch;
  window.fetch = (url, options = {}) => {
    const headers = new Headers(options.headers);
    // The content security policy lets a page fetch from its own server only.
    headers.set("Hookwright-Proof", localStorage.getItem(STORED) ?? "");
    return plainFetch(url, { ...options, headers });
  };
}
