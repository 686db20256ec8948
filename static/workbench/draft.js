// The unsaved draft. The server makes every edit; this orders the requests and remembers the result.
import { OFFLINE, toast } from "../app.js";

const start = JSON.parse(document.getElementById("workbench").dataset.start);
const RETRY_MS = 2000;
const THOROUGH_AFTER_MS = 700;

let key = start.key;
// This tab's own draft first, so that two tabs do not swap theirs on a reload.
const kept = JSON.parse(sessionStorage.getItem(key) ?? localStorage.getItem(key));
export const state = kept ?? start.state;
export const isRestored = Boolean(kept);
export const changes = new EventTarget();

const undoable = [];
let running = null;
let thoroughTimer;

export const canUndo = () => undoable.length > 0;
export const isDirty = () =>
  state.typed.length > 0 || state.name !== state.saved.name || !sameFiles(state.draft.files, state.saved.files);

function sameFiles(a, b) {
  return Object.keys(a).length === Object.keys(b).length && Object.keys(a).every((path) => a[path] === b[path]);
}

function announce(type, detail) {
  changes.dispatchEvent(new CustomEvent(type, { detail }));
}

export function remember() {
  try {
    if (isDirty()) [sessionStorage, localStorage].forEach((each) => each.setItem(key, JSON.stringify(state)));
    else if (sessionStorage.getItem(key)) forget();
  } catch {
    toast("This draft is too large for the browser to keep. Save it before you reload.", "bad");
  }
  announce("status");
  announce("change");
}

export function forget() {
  // Another tab may have kept its own draft under this key.
  const own = sessionStorage.getItem(key);
  if (!own || own === localStorage.getItem(key)) localStorage.removeItem(key);
  sessionStorage.removeItem(key);
}

export function moveTo(newKey) {
  forget();
  key = newKey;
}

export async function post(url, body) {
  const isUpload = body instanceof FormData;
  const response = await fetch(url, {
    method: "POST",
    headers: isUpload ? {} : { "Content-Type": "application/json" },
    body: isUpload ? body : JSON.stringify(body),
  }).catch(() => {
    throw Object.assign(new Error(OFFLINE), { passing: true });
  });
  if (response.ok) return response;
  const passing = response.status === 401 || response.status >= 500;
  throw Object.assign(new Error(await response.text()), { passing });
}

/** Resolves once the server has seen everything typed so far. */
export function refresh() {
  running ??= drain().finally(() => (running = null));
  return running;
}

// Typing ends what Undo can reach, since going back past it would lose it.
export function typeInFile(text) {
  undoable.length = 0;
  const file = state.draft.file || "hooks.yaml";
  state.draft = { ...state.draft, file, files: { ...state.draft.files, [file]: text } };
  remember();
  refresh();
}

export function typeInField(action) {
  undoable.length = 0;
  const others = state.typed.filter(({ field, hook }) => field !== action.field || hook !== action.hook);
  state.typed = [...others, action];
  remember();
  refresh();
}

function replace(draft) {
  if (!sameFiles(draft.files, state.draft.files)) undoable.push(state.draft);
  state.draft = draft;
}

export async function undo() {
  await settled();
  state.draft = undoable.pop() ?? state.draft;
  await refresh();
}

export async function settled() {
  await running;
  if (state.typed.length) throw new Error(OFFLINE);
  return state.draft;
}

/** Equal for equal text in one environment. */
export const version = () => JSON.stringify([state.draft.files, state.draft.environment, state.typed]);

/** A click rather than a keystroke: it either happens now or throws. */
export async function act(action, url = "/workbench/edit") {
  await settled();
  const sent = state.draft;
  if (action instanceof FormData) action.set("draft", JSON.stringify(sent));
  const body = action instanceof FormData ? action : { draft: sent, actions: [action] };
  const view = await (await post(url, body)).json();
  if (state.draft !== sent || state.typed.length) return act(action, url);
  replace(view.draft);
  show(view, { acted: true });
}

async function drain() {
  for (;;) {
    const { draft, typed } = state;
    let view;
    try {
      view = await (await post("/workbench/edit", { draft, actions: typed })).json();
    } catch (error) {
      if (error.passing) setTimeout(refresh, RETRY_MS);
      else state.typed = [];
      announce("trouble", error);
      return;
    }
    // If the file was typed in meanwhile, this answer is of older text: ask again.
    if (state.draft !== draft) continue;
    state.draft = view.draft;
    state.typed = state.typed.filter((action) => !typed.includes(action));
    show(view, { typing: state.typed.length > 0 });
    if (!state.typed.length) return;
  }
}

function show(view, how) {
  remember();
  announce("view", { ...view, ...how });
  clearTimeout(thoroughTimer);
  thoroughTimer = setTimeout(checkThoroughly, THOROUGH_AFTER_MS);
}

// Ruff and ShellCheck are too slow for each keystroke, so they follow a pause.
async function checkThoroughly() {
  const { draft } = state;
  const response = await post("/workbench/edit", { draft, actions: [], thorough: true }).catch(() => null);
  const view = await response?.json();
  if (view && state.draft === draft && !state.typed.length) announce("view", view);
}
