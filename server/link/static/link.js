// Each sentence that was touched has an entry in localStorage. An entry that is "pending" is sent until it is answered.
// One that was sent is kept too, in case the server is restored from an older backup.
// The syntax is kept to what old phones know.
const RETRY_MS = 10000, TIMEOUT_MS = 30000;
const STATUS = {
  open: "",
  typed: "Not sent yet.",
  pending: "Waiting to be sent. It is kept on this device, and goes as soon as there is a connection.",
  objected: "Not sent. Correct it and send it again.",
  failed: "Not sent.",
  sent: "Sent. You can still change it.",
  held: "Sent, but not in use. See the note above.",
  flagged: "Reported as a bad source.",
};
const UNSENT = ["typed", "pending", "objected", "failed"];
const { key, madeAt, page, received, isUnknown } = document.body.dataset;
const prefix = `riffle ${key} `, entries = new Map(), forms = new Map();
const byId = (id) => document.getElementById(id);
const element = (tag, text, more) => Object.assign(document.createElement(tag), { textContent: text }, more);
const isUnsent = (entry) => UNSENT.includes(entry.state);
let isSending = false;

function stored(use) {
  try {
    use(localStorage);
  } catch (error) {
    byId("no-storage").hidden = false;
  }
}

function keep(uid, entry) {
  if (entry) entries.set(uid, entry);
  else entries.delete(uid);
  stored((storage) => (entry ? storage.setItem(prefix + uid, JSON.stringify(entry)) : storage.removeItem(prefix + uid)));
  show(uid);
}

function show(uid) {
  const form = forms.get(uid), kept = entries.get(uid);
  if (!form) return listElsewhere();
  // The page is newer than what was sent, unless it is a kept copy.
  const entry = kept && (isUnsent(kept) || kept.at >= madeAt) ? kept : null;
  const part = (name) => form.querySelector(name);
  if (entry) {
    form.dataset.state = entry.state;
    if (part("textarea").value !== entry.text) part("textarea").value = entry.text;
    if ("remark" in entry) part(".remark").textContent = entry.remark;
  }
  const { state } = form.dataset, findings = ((entry && entry.messages) || []).join("\n");
  const say = (node, text) => node.textContent === text || (node.textContent = text); // or a screen reader repeats it
  say(part(".status"), state === "pending" && !entry.isDelayed ? "Sending…" : STATUS[state]);
  say(part(".findings"), findings);
  part(".insist").hidden = state !== "objected";
  part(".flag").hidden = state === "sent" || state === "held" || state === "flagged";
}

function listElsewhere() {
  const list = byId("elsewhere").querySelector("ul");
  list.textContent = "";
  entries.forEach((entry, uid) => {
    if (forms.has(uid) || !(isUnsent(entry) || isUnknown)) return;
    const item = list.appendChild(element("li", "")), name = `Sentence ${entry.number}`;
    item.append(page ? element("a", name, { href: `?page=${entry.page}#s${entry.number}` }) : name);
    const lines = [entry.source, entry.text].concat(entry.messages);
    lines.forEach((line) => line && item.append(element("p", line, { dir: "auto" })));
  });
  byId("elsewhere").hidden = !list.children.length;
}

// If the server has had fewer submissions than it once counted, it has lost the later ones.
function resendLost(count, countedAt) {
  entries.forEach((entry, uid) => {
    const isLost = !isUnsent(entry) && entry.received > count && entry.at < countedAt;
    if (isLost) keep(uid, Object.assign({}, entry, { state: "pending" }));
  });
}

async function post(submission) {
  const timeout = new Promise((_, fail) => setTimeout(fail, TIMEOUT_MS));
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(submission) };
  const answered = fetch(location.pathname, request).then((response) => response.json());
  // What a proxy or a network's login page says is no answer, and neither is a fault of the server.
  const answer = await Promise.race([answered, timeout]);
  if (!(answer.objection || answer.tally || (answer.message && answer.status < 500))) throw new Error("no answer");
  return answer;
}

async function sendPending() {
  const pending = () => [...entries].filter(([, entry]) => entry.state === "pending");
  if (isSending) return;
  isSending = true;
  try {
    for (let next; (next = pending()[0]); ) {
      const [uid, entry] = next, answer = await post(entry.submission);
      if (answer.tally) {
        byId("progress").textContent = answer.tally.progress;
        byId("pay").textContent = answer.tally.pay;
        byId("bar").value = answer.tally.done;
        resendLost(answer.received_before, answer.at);
      }
      if (entries.get(uid) !== entry) continue; // it was edited meanwhile
      const messages = answer.objection ? answer.objection.messages : answer.tally ? [] : [answer.message];
      const refused = { state: answer.objection && !answer.objection.is_final ? "objected" : "failed" };
      const taken = { state: answer.state, remark: answer.remark, at: answer.at, received: answer.received, replaces: [] };
      keep(uid, Object.assign({}, entry, { messages }, answer.tally ? taken : refused));
    }
  } catch (error) {
    pending().forEach(([uid, entry]) => keep(uid, Object.assign(entry, { isDelayed: true })));
  }
  isSending = false;
}

function attach(form) {
  const { uid, segment, number } = form.dataset, box = form.querySelector("textarea");
  const place = { segment, number, page, madeAt, source: form.querySelector(".source").textContent };
  // A request that got no answer may still arrive, and must not undo what was sent after it.
  const unanswered = () => (entries.get(uid) || {}).replaces || [];
  const typed = (state, more) => keep(uid, Object.assign({ text: box.value, state, replaces: unanswered() }, place, more));
  const send = (how) => {
    const id = crypto.getRandomValues(new Uint32Array(4)).join("-"), replaces = unanswered().slice(-20);
    const submission = Object.assign({ id, uid, text: box.value, replaces }, how);
    typed("pending", { submission, replaces: replaces.concat(id) });
    sendPending();
  };
  forms.set(uid, form);
  // The findings stay in view while the text is put right.
  box.oninput = () => typed("typed", { messages: (entries.get(uid) || {}).messages });
  box.onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) send();
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    send();
  };
  // These two buttons go away, so the focus must not stay on them.
  [[".insist", { insists: true }], [".flag", { is_bad_source: true }]].forEach(([name, how]) => {
    form.querySelector(name).onclick = () => {
      form.querySelector(".send").focus();
      send(how);
    };
  });
  form.querySelectorAll(".code").forEach((button) => {
    button.onmousedown = (event) => event.preventDefault(); // so that a phone's keyboard stays open
    button.onclick = () => {
      box.focus();
      box.setRangeText(button.value, box.selectionStart, box.selectionEnd, "end");
      box.oninput();
    };
  });

  // An edit that was not sent goes on in the task that has taken its sentence's place, as when that was sent back.
  entries.forEach((entry, other) => {
    const isEarlier = other !== uid && entry.source === place.source && entry.segment === segment && entry.madeAt < madeAt;
    if (!isEarlier || !isUnsent(entry) || (entries.has(uid) && isUnsent(entries.get(uid)))) return;
    keep(other, null);
    typed("typed", { text: entry.text });
  });
  show(uid);
  box.setSelectionRange(box.value.length, box.value.length);
}

function readEntries() {
  stored((storage) => {
    const own = Object.keys(storage).filter((name) => name.startsWith(prefix));
    own.forEach((name) => entries.set(name.slice(prefix.length), JSON.parse(storage.getItem(name))));
  });
}

readEntries();
// What was refused is tried again, as the link may have been given more time.
entries.forEach((entry) => page && entry.state === "failed" && Object.assign(entry, { state: "pending", messages: [] }));
document.querySelectorAll("form").forEach(attach);
listElsewhere();

// A page that the Back button brings back has missed what was typed meanwhile.
addEventListener("pageshow", (event) => {
  if (!event.persisted) return;
  readEntries();
  entries.forEach((_, uid) => show(uid));
});
addEventListener("storage", (event) => {
  if (!event.key || !event.key.startsWith(prefix) || !event.newValue) return;
  entries.set(event.key.slice(prefix.length), JSON.parse(event.newValue)); // from another tab
  show(event.key.slice(prefix.length));
});

if (page) {
  resendLost(Number(received), madeAt);
  addEventListener("online", sendPending);
  setInterval(sendPending, RETRY_MS);
  sendPending();
  if (navigator.serviceWorker) {
    const keepCopy = (address) => fetch(address).catch(() => {}), next = document.querySelector("a[rel=next]");
    if (navigator.serviceWorker.controller && next) keepCopy(next.href);
    navigator.serviceWorker.oncontrollerchange = () => [location, next].forEach((each) => each && keepCopy(each.href));
    navigator.serviceWorker.register("worker.js").catch(() => {});
  }
}
