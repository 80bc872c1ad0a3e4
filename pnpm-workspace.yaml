packages:
  - packages/*
  - apps/*
  - tools

# So that a script anywhere in the checkout can import the packages.
publicHoistPattern:
  - "@spillway/*"

allowBuilds:
  esbuild: true
  # Its script only lifts the macOS quarantine from Dawn's binary.
  webgpu: true
