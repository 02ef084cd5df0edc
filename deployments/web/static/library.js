// Signing in, refreshing what is live, and saving the annotations of a framed report.

async function signIn(token) {
  const answer = await fetch("/sign-in", { method: "POST", headers: { Authorization: `Basic ${token}` } });
  if (answer.ok) location.replace(location.pathname === "/sign-in" ? "/" : location.pathname + location.search);
  else document.getElementById("status").textContent = "That is not the password.";
}

const form = document.getElementById("sign-in");
if (form && location.hash) signIn(location.hash.slice(1));
form?.addEventListener("submit", (event) => {
  event.preventDefault();
  signIn(btoa(String.fromCharCode(...new TextEncoder().encode(form.credential.value.trim()))));
});

function refreshLater() {
  const seconds = document.getElementById("live")?.dataset.refresh;
  if (!seconds) return;
  setTimeout(async () => {
    try {
      const page = new DOMParser().parseFromString(await (await fetch(location.href)).text(), "text/html");
      const [shown, fresh] = [document, page].map((each) => each.getElementById("live"));
      if (fresh && !fresh.isEqualNode(shown)) shown.replaceWith(fresh);
    } finally {
      refreshLater();
    }
  }, seconds * 1000);
}
refreshLater();

// A report can reach no server. It hands its changes to this page, which saves them to that report's file alone.
const frame = document.querySelector("iframe[data-annotated]");
addEventListener("message", async ({ source, data }) => {
  if (source !== frame?.contentWindow || !data?.assayNotes) return;
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(data.assayNotes) };
  const saved = await fetch(frame.src, request).then((answer) => answer.ok, () => false);
  source.postMessage({ assaySaved: saved }, "*");
});
const offerToSave = () => frame?.contentWindow.postMessage({ assayLibrary: true }, "*");
frame?.addEventListener("load", offerToSave);
offerToSave();

// An answer can take a minute, and asking twice would pay twice.
const ask = document.querySelector("form[target='answer'] button");
ask?.form.addEventListener("submit", () => Object.assign(ask, { disabled: true, textContent: "Reading…" }));
document.querySelector("iframe[name='answer']")?.addEventListener("load", () => {
  Object.assign(ask, { disabled: false, textContent: "Ask" });
});
