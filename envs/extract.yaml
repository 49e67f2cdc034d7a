# Written by envs/write.py from pyproject.toml.
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.11.15
  - pip=26.2.1
  - pip:
      - ada-url==4.0.0
      - ahocorasick-rs==1.0.3
      - certifi==2026.10.19.post1
      - cffi==2.1.1
      - charset-normalizer==3.5.3
      - courlan==1.5.0
      - dateparser==1.5.1
      - fasttext-predict==0.9.2.4
      - htmldate==1.11.0
      - lxml==6.2.1
      - numpy==2.4.6
      - pyarrow==27.0.0
      - pycparser==3.12
      - python-dateutil==4.0.0
      - pytz==2026.6
      - regex==2026.12.32
      - stringzilla==5.3.2
      - trafilatura==2.4.0
      - typing-extensions==4.16.0
      - tzdata==2026.6
      - tzlocal==5.4.5
      - urllib3==2.8.1
