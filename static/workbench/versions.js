// Places the server's edits, which are made against an earlier text, among what was typed since.
import { ChangeSet, Text } from "../vendor/codemirror.js";

const asText = (string = "") => Text.of(string.split("\n"));
const changed = (string, changes) => changes.apply(asText(string)).toString();

/** A draft as it once was, and what has been typed in each of its files since. */
export class Version {
  constructor(draft, typing = new Map()) {
    this.draft = draft;
    this.typing = typing;
  }

  static fromJSON({ draft, typing }) {
    return new Version(draft, new Map(typing.map(([path, changes]) => [path, ChangeSet.fromJSON(changes)])));
  }

  toJSON() {
    return { draft: this.draft, typing: [...this.typing] };
  }

  get isCurrent() {
    return this.typing.size === 0;
  }

  /** The draft with the typing in it. */
  current() {
    const files = { ...this.draft.files };
    for (const [path, changes] of this.typing) files[path] = changed(files[path], changes);
    return { ...this.draft, files };
  }

  record(path, changes) {
    this.typing.set(path, this.typing.get(path)?.compose(changes) ?? changes);
  }

  /** Whether something was typed within the text that these changes remove or rearrange. */
  isTypedWithin({ edits, added, removed }) {
    return [...this.typing].some(([path, changes]) => {
      if (removed.includes(path) || path in added) return true;
      const spans = edits[path];
      return spans !== undefined && changes.touchesRange(spans[0].from, spans.at(-1).to);
    });
  }

  /** The version after the server's answer, and each file's changes as an editor must make them. */
  answered({ draft, changes: { edits, added, removed, moved } }) {
    const files = {};
    const typing = new Map();
    const onScreen = new Map();
    for (const [path, text] of Object.entries(this.draft.files)) {
      if (removed.includes(path)) continue;
      const newPath = moved[path] ?? path;
      files[newPath] = text;
      if (this.typing.has(path)) typing.set(newPath, this.typing.get(path));
      if (!edits[path]) continue;
      const placed = place(edits[path], text, this.typing.get(path) ?? ChangeSet.empty(text.length));
      files[newPath] = changed(text, ChangeSet.of(edits[path], text.length));
      onScreen.set(newPath, placed.edits);
      if (this.typing.has(path)) typing.set(newPath, placed.typing);
    }
    // The first keystroke in an empty hook set makes a file that the server has not seen.
    for (const [path, changes] of this.typing) {
      if (!(path in this.draft.files)) typing.set(path, changes);
    }
    return { version: new Version({ ...draft, files: { ...files, ...added } }, typing), onScreen };
  }
}

/** Maps the edits over the typing, and the typing over the edits. Both orders give one text. */
function place(spans, text, typing) {
  // An edit inside a passage that has since been deleted would come back as stray characters.
  const isDeleted = ({ from, to }) => typing.touchesRange(from, to) === "cover";
  const kept = ChangeSet.of(spans.filter((span) => !isDeleted(span)), text.length);
  const dropped = ChangeSet.of(spans.filter(isDeleted), text.length).map(kept);
  const takeBack = dropped.invert(kept.apply(asText(text)));
  return { edits: kept.map(typing, true), typing: takeBack.compose(typing.map(kept)) };
}

/** Each file that differs, with its text in `to`, or null where it is gone. */
export function differences(from, to) {
  const paths = Object.keys({ ...from, ...to }).filter((path) => from[path] !== to[path]);
  return Object.fromEntries(paths.map((path) => [path, to[path] ?? null]));
}

export function withDifferences(files, differing) {
  return Object.fromEntries(Object.entries({ ...files, ...differing }).filter(([, text]) => text !== null));
}

export const areSame = (one, other) => Object.keys(differences(one, other)).length === 0;
