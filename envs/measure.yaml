# Written by envs/write.py from pyproject.toml.
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.11.15
  - pip=26.2.1
  - pip:
      - ada-url==4.0.0
      - ahocorasick-rs==1.0.3
      - cffi==2.1.1
      - charset-normalizer==3.5.3
      - emoji==2.16.0
      - fasttext-predict==0.9.2.4
      - fugashi==1.5.2
      - hojichar==0.18.1
      - numpy==2.4.6
      - pyarrow==27.0.0
      - pycparser==3.12
      - rensa==0.5.0
      - stringzilla==5.3.2
      - tqdm==4.70.2
      - typing-extensions==4.16.0
      - ufal-kenlm==26.4.1
      - unidic-lite==1.0.8
      - xxhash==4.1.0
