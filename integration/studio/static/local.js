// Asks Riffle about an answer before Label Studio saves it, so that the translator can still put it right.
(() => {
  const WAIT_MS = 4000; // Label Studio frees its Submit button after 5 seconds
  let insisted = null;

  async function objectionTo(task, result) {
    try {
      const response = await fetch("/riffle/check", {
        method: "POST",
        headers: { "Content-Type": "application/json" },
        body: JSON.stringify({ task, result }),
        signal: AbortSignal.timeout(WAIT_MS),
      });
      return response.status === 200 ? await response.json() : null;
    } catch {
      return null; // The answer is saved, and is checked when Riffle reads it.
    }
  }

  function element(tag, text) {
    return Object.assign(document.createElement(tag), { textContent: text });
  }

  async function mayBeSaved(store, annotation, { event }) {
    const place = document.querySelector(".riffle-findings");
    if (!place) return true; // not one of Riffle's projects
    const result = annotation.serializeAnnotation();
    const answer = JSON.stringify([store.task.id, result.map((region) => region.value)]);
    const objection = answer === insisted ? null : await objectionTo(store.task.id, result);
    place.replaceChildren();
    if (!objection) return true;

    const panel = element("section", "");
    panel.setAttribute("role", "alert");
    panel.append(element("h4", objection.is_final ? "This answer would not count" : "Not saved yet. Please check:"));
    panel.append(...objection.messages.map((message) => element("p", message)));
    if (!objection.is_final) {
      const insist = panel.appendChild(element("button", "It is right: save it as it is"));
      insist.onclick = () => {
        insisted = answer;
        store.setFlags({ isSubmitting: false });
        store[event]();
      };
    }
    place.append(panel);
    panel.scrollIntoView({ block: "nearest" });
    return false;
  }

  // The editor is made anew as people move about. It keeps a listener once, however often that is added.
  for (const type of ["click", "keydown"]) {
    addEventListener(type, () => window.Htx?.events.on("beforeSaveAnnotation", mayBeSaved), true);
  }
})();
