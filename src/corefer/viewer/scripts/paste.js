// The box to paste into, on the page that `corefer serve` shows.

const UNAUTHORISED = 401;
const NO_ANSWER = "The server does not answer. Check that corefer serve is still running, and try again.";
const REMEDIES = {
  403: "The server does not serve this address. Open the page at the one that corefer serve printed.",
  408: "The text took too long to reach the server. Try again, or paste a part of it.",
  413: "The text is longer than the server takes. Paste a part of it, or start corefer serve with a higher --max-bytes.",
  503: "The server is busy. Try again in a moment.",
};
// The first that matches decides. Markdown may hold HTML, and a whole page may show Markdown.
const MARKUP_SIGNS = [
  ["html", /^\s*<(!doctype html|html|\?xml)/i],
  ["markdown", /^(#{1,6} \S|```|~~~)|\]\([^\s()]+\)|\*\*\S[^*\n]*\*\*|`[^`'\n]+`/m],
  ["html", /<\/(p|div|span|a|b|i|em|strong|li|td|h[1-6])>|<br\s*\/?>/i],
];

/** The reader's choice, or else what the text looks like. */
function chosenMarkup(text) {
  const [likely] = MARKUP_SIGNS.find(([, sign]) => sign.test(text)) ?? ["plain"];
  return byId("markup").value || likely;
}

/** A header holds bytes, which `fetch` takes one to a character. */
function authorisation() {
  const bytes = new TextEncoder().encode(byId("token").value.trim());
  return bytes.length > 0 && {Authorization: `Bearer ${String.fromCharCode(...bytes)}`};
}

function askForToken() {
  const asked = authorisation() ? "That token is not the server's. Enter" : "The server needs its token. Enter";
  byId("token-field").hidden = false;
  byId("token").select();
  byId("token").focus();
  return `${asked} the COREFER_TOKEN that it was started with.`;
}

async function remedyFor(response) {
  if (response.status === UNAUTHORISED) return askForToken();
  if (REMEDIES[response.status]) return REMEDIES[response.status];
  const {detail} = await response.json().catch(() => ({}));
  const cause = typeof detail === "string" ? detail : `status ${response.status}`;
  return response.status < 500
    ? `The server cannot read this text: ${cause}. Change it, or read it as plain text.`
    : `The server failed: ${cause}. Try again, and see its log if it fails again.`;
}

async function requestView(form, text, markup) {
  const rewrite = Object.fromEntries([...form.querySelectorAll("[type=checkbox]")].map(box => [box.name, box.checked]));
  if (!text.trim()) throw new Error("The box is empty. Paste a text into it first.");
  const response = await fetch(form.dataset.endpoint, {
    method: "POST",
    headers: {"Content-Type": "application/json", ...authorisation()},
    body: JSON.stringify({text, markup, rewrite}),
  }).catch(() => null);
  if (!response?.ok) throw new Error(response ? await remedyFor(response) : NO_ANSWER);
  return {...(await response.json()), title: `pasted-${timeStamp()}`};
}

/** Texts that the reader has corrected stay, and the new one joins them. */
async function resolvePasted(event) {
  event.preventDefault();
  const form = event.target,
    button = form.querySelector("button"),
    status = byId("paste-status");
  const text = byId("pasted").value,
    markup = chosenMarkup(text),
    lastCorrection = corrections.at(-1);
  status.textContent = "Resolving…";
  button.disabled = true;
  try {
    const view = await requestView(form, text, markup);
    const kept = state.corpus?.docs.filter(doc => doc.corrected) ?? [];
    const isAtWork = corrections.at(-1) !== lastCorrection && kept.includes(state.doc);
    const atWork = isAtWork ? state.mention : null;
    openCorpus(Corpus.extending(kept, view), isAtWork ? kept.indexOf(state.doc) : kept.length);
    pick(atWork);
    const readAs = byId("markup").querySelector(`[value=${markup}]`).textContent;
    const place = kept.length ? ` It is document ${kept.length + 1}, after those that you corrected.` : "";
    status.textContent = `Read as ${readAs}.${place}`;
  } catch (error) {
    status.textContent = `Not resolved. ${error.message}`;
  } finally {
    button.disabled = false;
  }
}
