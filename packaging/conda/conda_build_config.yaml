# For a build outside Bioconda, which sets these itself.
c_stdlib:
  - sysroot  # [linux]
  - macosx_deployment_target  # [osx]
c_stdlib_version:
  - "2.17"  # [linux]
  - "11.0"  # [osx]
