// What each button and key does, and the start.

const canCorrect = () => state.correcting && !state.choice;
const whileCorrecting = act => () => canCorrect() && state.mention && act(state.mention);

const ACTIONS = {
  skipToText: () => (state.mention?.elements[0] ?? byId("text")).focus(),
  skipToEntities,
  skipToSearch: () => byId("search").focus(),
  toggleList: () => showList(!document.body.classList.contains("listing")),
  toggleRewrite,
  toggleCorrecting,
  showIndex,
  previousDocument: () => stepInDocuments(-1),
  nextDocument: () => stepInDocuments(1),
  previousHit: () => stepInHits(-1),
  nextHit: () => stepInHits(1),
  previousStop: () => stepInTour(-1),
  nextStop: () => stepInTour(1),
  previousMention: () => stepInText(-1),
  nextMention: () => stepInText(1),
  previousOfEntity: () => stepInEntity(-1),
  nextOfEntity: () => stepInEntity(1),
  back,
  close: () => {
    state.choice = null;
    tell("");
    showList(false);
    pick(null);
  },
  cancel: cancelChoice,
  take: () => choose(state.choice.aim),
  done: finishChoice,
  confirm: () => canCorrect() && confirmAndGoOn(),
  move: whileCorrecting(askWhereToMove),
  merge: whileCorrecting(askWhatToMerge),
  group: whileCorrecting(askForMembers),
  detach: whileCorrecting(detach),
  split: whileCorrecting(splitFrom),
  remove: whileCorrecting(remove),
  addMention,
  undo,
  save,
};

const KEYS = {
  k: "previousMention",
  j: "nextMention",
  p: "previousStop",
  n: "nextStop",
  "[": "previousDocument",
  "]": "nextDocument",
  "/": "skipToSearch",
  e: "skipToEntities",
  t: "skipToText",
  y: "confirm",
  m: "move",
  s: "group",
  u: "undo",
};

function onClick({target}) {
  const action = target.closest("[data-action]")?.dataset.action;
  if (action) return state.doc && ACTIONS[action]();
  const isSelecting = !getSelection().isCollapsed;
  if (!byId("text").contains(target) || isSelecting) return;
  const mention = target.closest(".mention, ins")?.mention;
  if (state.choice) return mention?.present ? choose(mention) : selectWordAtCaret();
  showList(false);
  pick(mention?.present ? mention : null);
}

/** During a choice, Enter takes the match that is shown. */
function actionInSearch({key, shiftKey}) {
  if (key === "Enter" && !shiftKey && state.choice?.aim && currentHit()) return ACTIONS.take;
  if (key === "ArrowUp" || (key === "Enter" && shiftKey)) return ACTIONS.previousHit;
  if (key === "ArrowDown" || key === "Enter") return ACTIONS.nextHit;
  return key === "Escape" && !byId("search").value ? ACTIONS.skipToText : undefined;
}

/** Keys with Alt, Ctrl or Meta are the browser's, except for Ctrl+Z. */
function actionOfKey(event) {
  const {key, target} = event;
  if (event.altKey || event.isComposing) return undefined;
  if (target === byId("search")) return actionInSearch(event);
  if (target.matches("textarea, select, input:not([type=checkbox])")) return undefined;
  if (event.ctrlKey || event.metaKey) return key === "z" && corrections.length > 0 ? undo : undefined;
  if (key === "Escape") return state.choice ? cancelChoice : ACTIONS.close;
  if (key === "Enter" && (byId("text").contains(target) || target === document.body)) {
    return state.choice ? onEnterInChoice : () => pick(state.mention ?? firstMentionInView());
  }
  if (key.startsWith("Arrow")) {
    return state.mention && !event.shiftKey
      ? {ArrowLeft: ACTIONS.previousOfEntity, ArrowRight: ACTIONS.nextOfEntity}[key]
      : undefined;
  }
  return ACTIONS[KEYS[key.toLowerCase()]];
}

function onKey(event) {
  const action = state.doc && actionOfKey(event);
  if (!action) return;
  event.preventDefault();
  action();
}

function start() {
  document.addEventListener("click", onClick);
  document.addEventListener("keydown", onKey);
  document.addEventListener("selectionchange", rememberSelection);
  byId("search").addEventListener("input", startSearch);
  byId("entity-order").addEventListener("change", () => drawEntities());
  byId("paste")?.addEventListener("submit", resolvePasted);
  addEventListener("hashchange", () => state.doc && goToDocument(documentInAddress()));
  addEventListener("beforeunload", event => hasUnsaved() && event.preventDefault());
  const keepToolbarHeight = () =>
    document.documentElement.style.setProperty("--toolbar", `${byId("toolbar").offsetHeight}px`);
  new ResizeObserver(keepToolbarHeight).observe(byId("toolbar"));

  const parsed = element => element && JSON.parse(element.textContent);
  const views = [...document.querySelectorAll("script.view")].map(parsed);
  if (views.length > 0) {
    openCorpus(new Corpus(views, parsed(byId("report"))));
    if (views.length > 1 && location.hash) scrollTo(0, byId("reader").offsetTop);
    resumeWork();
  } else if (!byId("paste")) byId("counts").textContent = "No documents.";
}

start();
