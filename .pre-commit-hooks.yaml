- id: hookwright-lint
  name: hookwright lint
  description: Find Azure SRE Agent hooks that cannot work as meant.
  language: python
  # A named file must hold hooks, so the folder is given instead of the changed files.
  entry: hookwright lint
  args: [.]
  pass_filenames: false
  files: \.(ya?ml|json|py|sh|md)$
- id: hookwright-check
  name: hookwright check
  description: Lint, test and probe Azure SRE Agent hooks as one gate. Scripts run in a sandbox.
  language: python
  entry: hookwright check
  args: [.]
  pass_filenames: false
  files: \.(ya?ml|json|py|sh|md)$
