// Every page works without this script. It keeps marked parts fresh, and asks before anything drastic.

async function refresh() {
  const response = await fetch(location.href, { headers: { "X-Riffle-Live": "1" } });
  if (response.redirected) return location.assign(response.url);
  if (!response.ok) throw new Error(response.statusText);
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  for (const part of document.querySelectorAll("[data-live]")) {
    const next = fresh.getElementById(part.id);
    if (next && !next.isEqualNode(part)) part.replaceWith(next);
  }
}

function poll() {
  const part = document.querySelector("[data-live]");
  if (!part) return;
  setTimeout(async () => {
    const offline = document.getElementById("offline");
    try {
      if (!document.hidden) await refresh();
      offline.hidden = true;
    } catch {
      offline.hidden = false;
    }
    poll();
  }, 1000 * part.dataset.live);
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  const isRepeat = form.hasAttribute("aria-busy");
  if (isRepeat || (form.dataset.confirm && !confirm(form.dataset.confirm))) event.preventDefault();
  else if (form.method === "post") form.setAttribute("aria-busy", "true");
});

// The back button can bring a page back just as it was left.
addEventListener("pageshow", () => {
  for (const form of document.querySelectorAll("form[aria-busy]")) form.removeAttribute("aria-busy");
});

document.querySelector(".tabs [aria-current]")?.scrollIntoView({ block: "nearest", inline: "center" });
poll();
