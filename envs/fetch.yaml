# Written by envs/write.py from pyproject.toml.
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.11.15
  - pip=26.2.1
  - pip:
      - ada-url==4.0.0
      - aiohappyeyeballs==2.7.1
      - aiohttp==3.14.5
      - aiosignal==1.4.0
      - annotated-types==0.9.0
      - attrs==26.2.0
      - cffi==2.1.1
      - charset-normalizer==3.5.3
      - frozenlist==1.8.0
      - idna==3.22
      - multidict==7.3.0
      - numpy==2.4.6
      - propcache==0.5.4
      - protego==0.7.0
      - pyarrow==27.0.0
      - pycparser==3.12
      - pydantic==2.14.4
      - pydantic-core==2.50.5
      - typing-extensions==4.16.0
      - typing-inspection==0.4.5
      - yarl==1.25.1
