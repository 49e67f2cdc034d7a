# Written by envs/write.py from pyproject.toml.
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.11.15
  - pip=26.2.1
  - pip:
      - ada-url==4.0.0
      - cffi==2.1.1
      - charset-normalizer==3.5.3
      - contourpy==1.3.3
      - cycler==0.12.1
      - fonttools==4.69.1
      - jinja2==3.1.6
      - kiwisolver==1.5.1
      - markupsafe==3.0.4
      - matplotlib==3.11.2
      - matplotlib-fontja==1.1.0
      - numpy==2.4.6
      - packaging==25.0
      - pillow==13.0.0
      - pyarrow==27.0.0
      - pycparser==3.12
      - pyparsing==3.3.4
      - pypdfium2==5.16.1
      - python-dateutil==4.0.0
      - pyyaml==6.0.5
      - reportlab==5.2.0
      - stringzilla==5.3.2
      - tzdata==2026.6
      - xxhash==4.1.0
