- id: dejabug
  name: dejabug
  description: Warns when a change repeats a fixed bug or leaves a copy unfixed. Needs dejabug on the PATH.
  entry: dejabug hook run
  language: system
  pass_filenames: false
  always_run: true
  require_serial: true
  verbose: true
  # pre-commit 3.2 gave these stages new names, which earlier versions refuse. All versions read these.
  stages: [commit, merge-commit, manual]
