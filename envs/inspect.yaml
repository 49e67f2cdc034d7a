# Written by envs/write.py from pyproject.toml.
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.11.15
  - pip=26.2.1
  - pip:
      - charset-normalizer==3.5.3
      - flatbuffers==26.12.11
      - ml-dtypes==0.7.0
      - numpy==2.4.6
      - onnx==1.24.0
      - onnxruntime==1.32.0
      - packaging==25.0
      - pillow==13.0.0
      - protobuf==7.37.1
      - pyarrow==27.0.0
      - stringzilla==5.3.2
