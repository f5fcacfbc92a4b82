// The box to paste into, on the page that `corefer serve` shows.

const UNAUTHORISED = 401;

async function requestView(form) {
  const rewrite = Object.fromEntries([...form.querySelectorAll("[type=checkbox]")].map(box => [box.name, box.checked]));
  const token = byId("token").value;
  const response = await fetch(form.dataset.endpoint, {
    method: "POST",
    headers: {"Content-Type": "application/json", ...(token && {Authorization: `Bearer ${token}`})},
    body: JSON.stringify({text: byId("pasted").value, rewrite}),
  });
  if (response.ok) return response.json();
  if (response.status === UNAUTHORISED) {
    byId("token-field").hidden = false;
    byId("token").focus();
  }
  const {detail} = await response.json().catch(() => ({}));
  throw new Error(typeof detail === "string" ? detail : `the server answered ${response.status}`);
}

async function resolvePasted(event) {
  event.preventDefault();
  if (hasUnsaved() && !confirm("Your corrections are not saved. Discard them?")) return;
  const form = event.target,
    button = form.querySelector("button"),
    status = byId("paste-status");
  status.textContent = "Resolving…";
  button.disabled = true;
  try {
    openCorpus(new Corpus([await requestView(form)]));
    status.textContent = "";
  } catch (error) {
    status.textContent = `Not resolved: ${error.message}`;
  } finally {
    button.disabled = false;
  }
}
