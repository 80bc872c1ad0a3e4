"""Has numpy and zarr-python write arrays in many forms, each beside the plain bytes that it must read as."""
import json, os, shutil, struct, zipfile
import numcodecs, numpy as np, zarr
from zarr.codecs import BloscCodec, BytesCodec, Crc32cCodec, GzipCodec, ShardingCodec, TransposeCodec, ZstdCodec

rng = np.random.default_rng(7)
cases = []
CODES = "b1 u1 i1 u2 i2 f2 u4 i4 f4 u8 i8 f8".split()


def values(code, *shape):
    if code[0] == "f":
        return np.asarray(100 * rng.standard_normal(shape), code)
    return np.asarray(rng.integers(0, 2, shape) if code == "b1" else rng.integers(-(2**63), 2**63, shape)).astype(code)


def case(file, a, **options):
    a = np.asarray(a)
    clean = f"clean{len(cases)}.npy"
    np.save(clean, a.astype(a.dtype.newbyteorder("<"), order="C"))
    cases.append(dict(file=file, options=options, clean=clean))


def save(file, a):
    np.save(file, a)
    case(file, a)


def store(file, a, part=..., **settings):
    z = zarr.create_array(file, shape=a.shape, dtype=a.dtype, **settings)
    z[part] = a[part]
    case(file, zarr.open_array(file)[...])


for code in ["u1", "i2", "f4", "i8"]:
    save(f"fortran-{code}.npy", np.asfortranarray(values(code, 131, 203)).astype(">" + code))
for shape in [(9001, 3), (3, 9001), (7, 4001), (29, 31, 37), (2, 1, 3, 500, 5), (2,) * 12]:
    save(f"fortran-{'x'.join(map(str, shape))}.npy", np.asfortranarray(values("f4", *shape)))

inner = [("u", ">i2"), ("v", "f4", (2,))]
fields = [("flag", "u1"), ("it's", "f8"), ("name", "U3"), ("pos", ">f4", (3,)), ("in", inner, (2,)),
          (("a title", "é"), "i2"), ("when", "M8[s]"), ("long", "u1", (300,))]
for file, dtype, order in [("packed.npy", np.dtype(fields), "C"), ("padded.npy", np.dtype(fields + [("温度", "f2")], align=True), "F")]:
    records = np.zeros((23, 19), dtype, order)
    views = {name: records[name] for name in ["flag", "it's", "pos", "é", "long", "温度"] if name in dtype.names}
    views.update({"in.u": records["in"]["u"], "in.v": records["in"]["v"]})
    for name, view in views.items():
        view[...] = values(view.dtype.str[1:], *view.shape)
        case(file, view, array=name)
    np.save(file, records)

members = {"a": values("f4", 300, 301), "a.b": values("i2", 50).astype(">i2"), "dir/f": np.asfortranarray(values("f4", 150, 170)),
           "scalar": values("f8"), "empty": values("u1", 0, 4)}
for file, write in [("stored.npz", np.savez), ("deflated.npz", np.savez_compressed), ("zip64.npz", np.savez_compressed)]:
    if file == "zip64.npz":
        zipfile.ZIP64_LIMIT, limit = 16, zipfile.ZIP64_LIMIT
    write(file, **members, records=records)
    for name, a in members.items():
        case(file, a, array=name)
    case(file, records["pos"], array="records.pos")
zipfile.ZIP64_LIMIT = limit
np.savez(open("npz-by-content.npy", "wb"), members["a"])
case("npz-by-content.npy", members["a"])
odd = {name: values("i2", 3) for name in ["/layer/kernel", "../up", "C:\\w", "温度", "", "a"]}
np.savez("names.npz", **{"a.b": records[:2]}, **odd)
for name, a in (odd | {"a.b.pos": records["pos"][:2]}).items():
    case("names.npz", a, array=name)

header, data = {"__metadata__": {"format": "pt"}}, b""
wide = values("f4", 77, 33)
tensors = {f"layer.{code}": values(code, 5, 7) for code in CODES} | {"none": values("f4", 0, 2), "one": values("f4")}
for name, a in (tensors | {"bf16": (wide.view("u4") >> 16).astype("u2")}).items():
    kind = "BF16" if name == "bf16" else "BOOL" if a.dtype == bool else f"{a.dtype.kind.upper()}{8 * a.itemsize}"
    header[name] = dict(dtype=kind, shape=a.shape, data_offsets=[len(data), len(data) + a.nbytes])
    data += a.tobytes()
    case("model.safetensors", (wide.view("u4") & 0xFFFF0000).view("f4") if name == "bf16" else a, array=name)
text = json.dumps(header).encode()
text += b" " * (-len(text) % 8)
open("model.safetensors", "wb").write(struct.pack("<Q", len(text)) + text + data)

points = np.zeros(5003, [("xyz", "f4", (3,)), ("rgb", "u1", (3,)), ("t", ">f8")])
for name in points.dtype.names:
    points[name] = values(points[name].dtype.str[1:], *points[name].shape)
open("cloud.ply", "wb").write(b"ply\nend_header\n" + points.tobytes())
case("cloud.ply", points["xyz"], raw=dict(dtype="f32", shape=[-1, 3], offsetBytes=15, strideBytes=23))
case("cloud.ply", points["xyz"][:, 1], raw=dict(dtype="f32", offsetBytes=19, strideBytes=23))
case("cloud.ply", points["t"], raw=dict(dtype="f64", offsetBytes=30, strideBytes=23, bigEndian=True))
frames = values("u1", 3, 300_000)
frames.tofile("frames.bin")
case("frames.bin", frames[:, 7:], raw=dict(dtype="u8", shape=[-1, 299_993], offsetBytes=7, strideBytes=300_000))
case("frames.bin", frames.view("u2").reshape(10, -1), raw=dict(dtype="u16", shape=[10, -1]))

for i, code in enumerate(CODES):
    store(f"v{2 + i % 2}-{code}.zarr", values(code, 21, 13), chunks=(8, 5), zarr_format=2 + i % 2)
grid, cube = values("f4", 120, 90), values("i2", 20, 30, 25)
for name, chunks in dict(rows=(50, 90), columns=(120, 1), wide=(1, 40), over=(200, 100)).items():
    store(f"{name}.zarr", grid, chunks=chunks)
store("plain.zarr", values("f4", 500, 300), np.s_[:390], chunks=(120, 300), compressors=None, fill_value=np.nan)
store("plain-tiles.zarr", values("f4", 300, 500), chunks=(200, 190), compressors=None, zarr_format=2, order="F")
store("blosc.zarr", grid, chunks=(64, 64), compressors=BloscCodec(cname="lz4", shuffle="bitshuffle"))
store("gzip-crc.zarr", grid, chunks=(64, 64), compressors=[GzipCodec(), Crc32cCodec()], chunk_key_encoding=dict(name="default", separator="."))
store("big-endian.zarr", grid, chunks=(64, 64), serializer=BytesCodec(endian="big"), compressors=None)
store("transpose.zarr", cube, chunks=(8, 16, 10), filters=TransposeCodec(order=(1, 2, 0)))
store("sharded.zarr", cube, np.s_[:9, 3:], chunks=(4, 10, 5), shards=(8, 20, 15), fill_value=-7)
store("index-first.zarr", grid, chunks=(64, 64), compressors=None, serializer=ShardingCodec(
    chunk_shape=(16, 32), index_location="start", codecs=[TransposeCodec(order=(1, 0)), BytesCodec(endian="big"), ZstdCodec()]))
store("scalar.zarr", values("f4"))
store("scalar-v2.zarr", values("i2"), zarr_format=2)
store("empty.zarr", values("f4", 0, 3), chunks=(1, 3))
v2 = dict(zarr_format=2, chunks=(8, 16, 10))
store("v2-blosc-f.zarr", cube.astype(">i2"), order="F", compressors=numcodecs.Blosc(), **v2)
store("v2-delta.zarr", cube, order="F", filters=numcodecs.Delta("<i2"), compressors=numcodecs.Zlib(), **v2)
store("v2-shuffle.zarr", cube, filters=numcodecs.Shuffle(4), compressors=numcodecs.LZ4(), chunk_key_encoding=dict(name="v2", separator="/"), **v2)
store("v2-scaled.zarr", cube.astype("f8") / 100, filters=numcodecs.FixedScaleOffset(1, 4, "<f8", "<i2"), **v2)
fills = [("f4", np.nan), ("f8", -np.inf), ("f4", -0.0), ("f2", np.nan), ("f2", -0.3), ("f2", 6e-8), ("u8", 2**64 - 1), ("i8", 1 - 2**63), ("b1", True)]
for i, (code, fill) in enumerate(fills):
    store(f"fill-{code}-{fill}.zarr", values(code, 12), np.s_[:5], chunks=(4,), fill_value=fill, zarr_format=2 + i % 2)

for version in [2, 3]:
    file = f"group{version}.zarr"
    group = zarr.open_group(file, zarr_format=version, attributes={"missing": float("nan"), "note": 'a "NaN" \\'})
    for name, a in {"grid": grid, "in side/50% #1?": cube}.items():
        group.create_array(name, data=a, chunks=tuple(size // 2 for size in a.shape))
        case(file, a, array=name)
    group.create_array("words", shape=(2,), dtype=str)
    zarr.consolidate_metadata(file)
case("group3.zarr/grid/zarr.json", grid)
case(shutil.make_archive("folder", "zip", ".", "group2.zarr").split(os.sep)[-1], cube, array="in side/50% #1?")
with zarr.storage.ZipStore("store.zip", mode="w") as zipped:
    zarr.create_array(zipped, data=cube, chunks=(4, 10, 5), shards=(20, 30, 25))
case("store.zip", cube)
with zipfile.ZipFile("several.zip", "w") as zipped:
    for top in ["rows.zarr", "group3.zarr"]:
        for parent, _, files in os.walk(top):
            for file in files:
                zipped.write(f"{parent}/{file}", f"run/{parent}/{file}")
case("several.zip", grid, array="run/rows.zarr")
case("several.zip", cube, array="run/group3.zarr/in side/50% #1?")
store("nested.zarr", grid, np.s_[:64], chunks=(64, 64), zarr_format=2, chunk_key_encoding=dict(name="v2", separator="/"))
metadata = json.load(open("nested.zarr/.zarray"))
del metadata["dimension_separator"]
json.dump(metadata, open("nested.zarr/.zarray", "w"))

print(json.dumps(cases))
