# All take the whole fleet, since an agent's colour can depend on its neighbours.
- id: agenthue-check
  name: check agents' colours
  entry: agenthue check
  language: golang
  files: '(?i)\.(md|ya?ml|jsonc?|toml)$'
  pass_filenames: false
- id: agenthue-fix
  name: fix agents' colours
  entry: agenthue fix
  language: golang
  files: '(?i)\.(md|ya?ml|jsonc?|toml)$'
  pass_filenames: false

# These compile nothing: they run the agenthue on the PATH.
- id: agenthue-check-system
  name: check agents' colours
  entry: agenthue check
  language: system
  files: '(?i)\.(md|ya?ml|jsonc?|toml)$'
  pass_filenames: false
- id: agenthue-fix-system
  name: fix agents' colours
  entry: agenthue fix
  language: system
  files: '(?i)\.(md|ya?ml|jsonc?|toml)$'
  pass_filenames: false
