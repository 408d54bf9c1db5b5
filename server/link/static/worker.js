// Keeps the last copy of each page, so that a reload works without a connection.
addEventListener("install", () => skipWaiting());
addEventListener("activate", (event) => event.waitUntil(clients.claim()));

async function freshOrKept(request) {
  const cache = await caches.open(new URL(request.url).pathname);
  let response;
  try {
    response = await fetch(request);
  } catch (error) {
    return (await cache.match(request)) || (await cache.match(request, { ignoreSearch: true })) || Response.error();
  }
  if (response.status >= 500) return (await cache.match(request)) || response;
  // A link that is closed takes its sentences with it.
  await (response.ok ? cache.put(request, response.clone()) : caches.delete(new URL(request.url).pathname));
  return response;
}

addEventListener("fetch", (event) => {
  if (event.request.method === "GET") event.respondWith(freshOrKept(event.request));
});
