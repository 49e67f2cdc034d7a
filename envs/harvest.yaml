# Written by envs/write.py from pyproject.toml.
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.11.15
  - pip=26.2.1
  - pip:
      - ada-url==4.0.0
      - annotated-types==0.9.0
      - brotli==1.2.1
      - cffi==2.1.1
      - chardetng-py==0.3.5
      - click==8.5.1
      - deflate==0.9.0
      - fastwarc==2.1.0
      - numpy==2.4.6
      - pyarrow==27.0.0
      - pycparser==3.12
      - pydantic==2.14.4
      - pydantic-core==2.50.5
      - stringzilla==5.3.2
      - tqdm==4.70.2
      - typing-extensions==4.16.0
      - typing-inspection==0.4.5
      - xxhash==4.1.0
