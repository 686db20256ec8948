// Reads a draft that the first release left in the browser, so that an upgrade loses no unsaved work.

const cleaned = (files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [path, text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n")]));

/** As a draft is stored today. Encodings and line endings are taken from the page's saved set. */
export function upgraded({ name, saved, draft, typed }, start) {
  const { forms } = start.saved;
  return {
    name,
    saved: { id: saved.id, name: saved.name, revision: saved.revision, base: saved.revision, files: cleaned(saved.files), forms },
    form: { draft: { ...draft, forms, files: { ...allRemoved(saved.files), ...cleaned(draft.files) } }, typing: [] },
    fieldEdits: typed,
    storedAt: 0,
  };
}

// Today a draft holds its differences from the saved files, with null for one that is gone.
const allRemoved = (files) => Object.fromEntries(Object.keys(files).map((path) => [path, null]));
