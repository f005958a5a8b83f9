"""What the site takes from other projects. To upgrade one, change its version and its hash."""

from typing import Literal, NamedTuple

# What pip must ask for, to get wheels that this Pyodide can load.
PLATFORM, PYTHON = "pyemscripten_2026_0_wasm32", "3.14"


class Pin(NamedTuple):
    name: str
    version: str
    sha256: str
    client: Literal["pip", "npm"] = "pip"


PYODIDE = Pin(
    "pyodide", "314.0.8", "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb", "npm"
)
MAGICK = Pin(
    "@imagemagick/magick-wasm",
    "0.0.43",
    "c62f583065c387464f3be7e808c38d225d28c8a7c233166e3dcaa1771d137aea",
    "npm",
)
ESBUILD = Pin(  # only for building
    "esbuild-wasm",
    "0.28.2",
    "61594de12ce998652be2aa0ab72dda54bfa49407fb37ee3464468a2aac306baa",
    "npm",
)
WHEELS = (
    Pin(
        "annotated-types",
        "0.9.0",
        "aaec44242fa1ca64010f6ee8b9f5c19108ad9d0ffed1bdf51a6676c639261ed0",
    ),
    Pin("chardet", "7.8.0", "e3cb7e2dd1522269dc1ac66be97f7c15275d302d08038e43d1cf605fbc63bd11"),
    Pin("intelhex", "2.3.0", "87cc5225657524ec6361354be928adfd56bcf2a3dcc646c40f8f094c39c07db4"),
    Pin(
        "micropython-microbit-fs",
        "0.1.2",
        "38a4c3fad722278359581bc08744ae26837a17eb8b561c610b61cde52e5b982f",
    ),
    Pin("numpy", "2.6.0", "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc"),
    Pin("onnx", "1.24.0", "5dc20177b8424cbba1faf92710c3f7a736e2818563697b438253d6628c6090f0"),
    Pin("packaging", "26.4", "81383611a09c1bc0b08b76e0fd5829d7c6824c65b27a6aee339da133f4233ea2"),
    Pin("protobuf", "7.37.1", "4bd055200f6efc2ce1a7bdfc73c9849092b2c12b3a3f6be4d39cc1d1c4a7331d"),
    Pin("puremagic", "1.30", "5eeeb2dd86f335b9cfe8e205346612197af3500c6872dffebf26929f56e9d3c1"),
    Pin("pydantic", "2.14.4", "653a2ad9f6d8858529c77c72717d0ea991d6c6837fe683246b2f4b2bbfc3fadc"),
    Pin(
        "pydantic-core",
        "2.50.5",
        "b2910ec0fa5aeb9bef70156f2b79f4783978fdcfaa7b2f1b5d1814458d2e79a1",
    ),
    Pin(
        "python-calamine",
        "0.12.0",
        "5ecb19e9637f41008c670023bf54615478f03dc78a356f096ed91fca21ddb603",
    ),
    Pin(
        "typing-extensions",
        "4.16.0",
        "481caa481374e813c1b176ada14e97f1f67a4539ce9cfeb3f350d78d6370c2e8",
    ),
    Pin(
        "typing-inspection",
        "0.4.5",
        "bc210535442b39e1bf2805e0c7a17dfd6a4ace760c84c7f7d16245d23a6b1c39",
    ),
    Pin(
        "universal-hex", "0.1.0", "377e4fa25efa1dd7094c05693aeded41c6f8e591799dab5b8eb393b87bd452b6"
    ),
)
