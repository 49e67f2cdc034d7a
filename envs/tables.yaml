# Written by envs/write.py from pyproject.toml.
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.11.15
  - pip=26.2.1
  - pip:
      - ada-url==4.0.0
      - cffi==2.1.1
      - charset-normalizer==3.5.3
      - duckdb==2.0.1
      - numpy==2.4.6
      - pyarrow==27.0.0
      - pycparser==3.12
      - stringzilla==5.3.2
      - xxhash==4.1.0
