#!/usr/bin/env python3
"""Times whole processes of `clkit filter` beside their peers, on JPEG files like a camera's.

  single  a thumbnail and a blur of one file beside libvips, and the memory for a thumbnail of 96 megapixels
  batch   128 and 1,024 thumbnails beside OpenCV's Python module with a pool of 16 threads

It needs numpy. A ratio above 1 means that clkit is faster.
"""
import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

WIDTH, HEIGHT = 6000, 4000
THUMBNAIL = 256
FIT = f"fit:{THUMBNAIL}x{THUMBNAIL}"
BATCHES = (128, 1024)
OPENCV_THREADS = 16

# OpenCV averages the file's codes, where clkit averages light. It can also let libjpeg leave out fine detail.
OPENCV_READS = ("IMREAD_COLOR", "IMREAD_REDUCED_COLOR_8")
OPENCV_BATCH = f"""
import cv2, os, sys
from concurrent.futures import ThreadPoolExecutor
cv2.setNumThreads(1)
def shrink(name):
    image = cv2.imread(name, getattr(cv2, sys.argv[2]))
    scale = {THUMBNAIL} / max(image.shape[:2])
    small = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    assert cv2.imwrite(os.path.join(sys.argv[1], os.path.basename(name)), small, [cv2.IMWRITE_JPEG_QUALITY, 90])
with ThreadPoolExecutor({OPENCV_THREADS}) as pool:
    list(pool.map(shrink, sys.argv[3:]))
"""


def write_scene(file, width, height):
    """The scene of camera.cpp in kind: outlines, texture that comes and goes, and a sensor's noise."""
    import numpy as np

    random = np.random.default_rng(1)
    side = 1000

    def smooth(spacing):
        knots = random.uniform(-1, 1, (side // spacing + 2,) * 2).astype(np.float32)
        cell, rest = np.divmod(np.arange(side), spacing)
        share = (rest / spacing).astype(np.float32)
        rows = knots[cell] * (1 - share[:, None]) + knots[cell + 1] * share[:, None]
        return rows[:, cell] * (1 - share) + rows[:, cell + 1] * share

    focus = np.clip(0.6 + smooth(450), 0, 1)
    is_object = smooth(170) + 0.2 * smooth(23) > 0
    luma = np.where(is_object, 150, 95) + 40 * smooth(310) + 3.5 * smooth(1)
    luma += 20 * focus * sum(smooth(spacing) for spacing in (2, 3, 7, 19, 53))
    warmth = 35 * np.where(is_object, smooth(260), smooth(260)) + 9 * focus * smooth(11)
    tile = np.dstack([luma + tint + 2.5 * smooth(1) for tint in (warmth, 18 * smooth(140), -warmth)])
    # An odd period keeps the repeats from coding to the same bits.
    tile = np.clip(tile[1:, 1:], 0, 255).round().astype(np.uint8)
    band = np.tile(tile, (1, width // len(tile) + 1, 1))[:, :width]
    with open(file, "wb") as stream:
        stream.write(f"P6 {width} {height} 255\n".encode())
        for top in range(0, height, len(band)):
            stream.write(band[: height - top].tobytes())


def make_photo(tool, name, width, height, quality):
    write_scene("scene.ppm", width, height)
    run([tool, "filter", "scene.ppm", "-o", name, "--jpeg-quality", str(quality)])
    os.remove("scene.ppm")
    print(f"{name}: {width}x{height} at quality {quality}, {os.path.getsize(name) / 1e6:.1f} MB")


def run(command):
    start = time.perf_counter()
    subprocess.run(command, check=True)
    return time.perf_counter() - start


def peak_mib(command):
    """A small process starts the command, because a child's peak includes what it was forked from."""
    measure = ("import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
               "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)")
    run(command)
    return int(subprocess.check_output([sys.executable, "-c", measure, *command])) / 1024


def compare(name, ours, theirs, rounds):
    times = [(run(ours), run(theirs)) for _ in range(rounds)]
    mine, peer = (statistics.median(column) for column in zip(*times))
    print(f"{name:44} clkit {mine * 1000:7.0f} ms   peer {peer * 1000:7.0f} ms   {peer / mine:5.2f}", flush=True)


def single(tool, quality):
    thumbnail = [tool, "filter", "-s", FIT, "-o", "ours.jpg"]
    jobs = {
        "thumbnail, beside vipsthumbnail --linear": (
            [*thumbnail, "photo.jpg"],
            ["vipsthumbnail", "photo.jpg", "--linear", "-s", str(THUMBNAIL), "-o", "theirs.jpg[Q=90]"]),
        "blur of sigma 2, beside vips gaussblur": (
            [tool, "filter", "photo.jpg", "-s", "gaussian-blur:2", "-o", "ours.jpg"],
            # Above quality 89, libvips would otherwise code twice as many samples.
            ["vips", "gaussblur", "photo.jpg", "theirs.jpg[Q=90,subsample_mode=on]", "2"]),
    }
    for name, (ours, theirs) in jobs.items():
        run(ours), run(theirs)
        compare(name, ours, theirs, rounds=9)
    make_photo(tool, "huge.jpg", 2 * WIDTH, 2 * HEIGHT, quality)
    make_photo(tool, "tiny.jpg", 2 * THUMBNAIL, 2, quality)
    huge, idle = peak_mib([*thumbnail, "huge.jpg"]), peak_mib([*thumbnail, "tiny.jpg"])
    print(f"thumbnail of 96 megapixels: {huge:.0f} MiB, which is {huge - idle:.0f} above an idle run")


def batch(tool, counts):
    for folder in ("in", "theirs"):
        os.mkdir(folder)
    names = [f"in/{index}.jpg" for index in range(max(counts))]
    for name in names:
        os.link("photo.jpg", name)
    ours = [tool, "filter", "-q", "-s", FIT, "-d", "ours"]
    theirs = [sys.executable, "-c", OPENCV_BATCH, "theirs"]
    # Enough files that some are decoded on the host and some on the device, which builds all the kernels.
    run(ours + names[:1]), run(ours + names[: 3 * OPENCV_THREADS]), run([*theirs, OPENCV_READS[0], names[0]])
    for count in counts:
        for read in OPENCV_READS:
            compare(f"{count} thumbnails, {read}", ours + names[:count], [*theirs, read, *names[:count]], rounds=1)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tool", type=lambda path: str(Path(path).resolve()), help="the path of clkit")
    parser.add_argument("jobs", choices=("single", "batch"))
    parser.add_argument("--quality", type=int, default=90, help="of the inputs")
    parser.add_argument("--counts", type=int, nargs="+", default=BATCHES, help="the sizes of the batches")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        make_photo(arguments.tool, "photo.jpg", WIDTH, HEIGHT, arguments.quality)
        if arguments.jobs == "single":
            single(arguments.tool, arguments.quality)
        else:
            batch(arguments.tool, arguments.counts)


if __name__ == "__main__":
    main()
