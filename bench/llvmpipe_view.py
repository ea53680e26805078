"""Times Mesa's llvmpipe on a street as detailed as ours, and writes its picture to a file.

Its textures and triangles are made beforehand, so only drawing and reading back are timed.
"""

import json
import os
import sys
import time
from collections.abc import Callable
from itertools import product
from typing import Any

import cv2
import moderngl
import numpy as np

WIDTH, HEIGHT, FOCAL_LENGTH = 1280, 512, 369.5
VERTEX = """#version 330
uniform vec2 eye; in vec3 place; in vec2 texel; out vec2 at; out float metres;
void main() {
    vec3 off = place - vec3(eye, 2.5);
    gl_Position = vec4(off.x * ACROSS, -off.z * DOWN, off.y - 0.2, off.y);
    at = texel; metres = off.y;
}""".replace("ACROSS", str(2 * FOCAL_LENGTH / WIDTH)).replace(
    "DOWN", str(2 * FOCAL_LENGTH / HEIGHT)
)
FRAGMENT = """#version 330
uniform sampler2D paint; in vec2 at; in float metres; out vec4 colour;
void main() {
    colour = texture(paint, at);
    CUT
    colour.rgb = mix(colour.rgb, vec3(0.8, 0.85, 0.9), metres / (metres + 420));
}"""
random = np.random.default_rng(0)


def grainy(colour: tuple[float, ...], cells: int = 128) -> Any:
    grain = cv2.resize(random.uniform(0.85, 1.15, (cells, cells)), (512, 512))
    return np.dstack(
        [*(np.minimum(grain * each, 255) for each in colour), np.full_like(grain, 255)]
    )


def facade() -> Any:
    image = grainy(tuple(random.uniform(110, 210, 3)))
    for x, y in product(range(30, 512, 128), range(24, 380, 96)):
        image[y - 4 : y + 60, x - 4 : x + 72, :3] = 230
        image[y : y + 56, x : x + 68, :3] = (40, 55, 70)
    image[400:430, :, :3], image[436:500, 20:490, :3] = random.uniform(30, 200, 3), 50
    return image


def ground() -> Any:
    """One block, with half a street on each side."""
    image = cv2.resize(grainy((168, 164, 156), 512), (2048, 2048))
    image[:128, :, :3] *= 0.6
    image[128:, :128, :3] *= 0.6
    image[:128, 140:200:16, :3] = image[140:200:16, :128, :3] = 220
    return np.roll(image, (-64, -64), (0, 1))


def tree() -> Any:
    image = grainy((90, 140, 60))
    leaves = np.zeros((512, 512), np.uint8)
    for x, y in random.normal((256, 170), 70, (3000, 2)).astype(int).tolist():
        cv2.circle(leaves, (x, y), 4, 255, -1)
    leaves[200:, 246:266] = 255
    return np.dstack([image[..., :3], leaves])


def quad(corners: list[tuple[float, float, float]], repeats: float = 1) -> list[list[float]]:
    texels = np.array([(0, 1), (1, 1), (1, 0), (0, 0)]) * repeats
    return [[*corners[i], *texels[i]] for i in (0, 1, 2, 0, 2, 3)]


def upright(x0: float, y0: float, x1: float, y1: float, height: float) -> list[list[float]]:
    return quad([(x0, y0, 0), (x1, y1, 0), (x1, y1, height), (x0, y0, height)])


def street() -> list[tuple[Any, list[list[float]], bool]]:
    """Each texture, its triangles, and whether it has holes. The nearest come first."""
    walls: list[list[list[float]]] = [[] for _ in range(8)]
    lots = sorted(product(range(-125, 130, 10), range(5, 160, 10)), key=lambda lot: np.hypot(*lot))
    for x, y in lots:
        if min(abs((x + 40) % 80 - 40), abs((y + 40) % 80 - 40)) == 15:
            height, near, own = random.uniform(8, 25), x - 5 * np.sign(x), random.choice(8)
            walls[own] += upright(x - 5, y - 5, x + 5, y - 5, height)
            walls[own] += upright(near, y - 5, near, y + 5, height)
    trees = []
    for x, y in product((-8, 8), range(10, 90, 12)):
        trees += upright(x - 2.3, y, x + 2.3, y, 7.5)
    plane = quad([(-400, 0, 0), (400, 0, 0), (400, 800, 0), (-400, 800, 0)], 10)
    return [
        *((facade(), each, False) for each in walls),
        (ground(), plane, False),
        (grainy((110, 160, 230), 8), upright(-900, 400, 900, 400, 400), False),
        (tree(), trees, True),
    ]


def milliseconds(work: Callable[[int], object], times: int = 40) -> float:
    work(0)
    start = time.process_time()
    for i in range(times):
        work(i)
    return 1000 * (time.process_time() - start) / times


def main() -> None:
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    os.environ |= {"EGL_PLATFORM": "surfaceless", "GALLIUM_DRIVER": "llvmpipe"}
    gl = moderngl.create_context(standalone=True, backend="egl")
    gl.enable(moderngl.DEPTH_TEST)
    cuts = ("", "if (colour.a < 0.5) discard;")
    programs: list[Any] = [gl.program(VERTEX, FRAGMENT.replace("CUT", cut)) for cut in cuts]
    parts = []
    for image, triangles, has_holes in street():
        texture = gl.texture(image.shape[:2], 4, image.astype(np.uint8).tobytes())
        texture.build_mipmaps()
        vertices = gl.buffer(np.array(triangles, np.float32))
        parts.append((texture, gl.vertex_array(programs[has_holes], vertices, "place", "texel")))

    pixels, times = np.empty((HEIGHT, WIDTH, 4), np.uint8), {}
    plain = gl.simple_framebuffer((WIDTH, HEIGHT))
    smooth = gl.simple_framebuffer((WIDTH, HEIGHT), samples=4)
    for edges, target in (("jagged edges", plain), ("4 samples a pixel", smooth)):

        def draw(index: int, target: moderngl.Framebuffer = target) -> None:
            target.use()
            target.clear()
            for program in programs:
                program["eye"] = (0, index)
            for texture, triangles in parts:
                texture.use()
                triangles.render()
            if target is smooth:
                gl.copy_framebuffer(plain, smooth)
            plain.read_into(pixels, components=4)

        times[f"{gl.info['GL_RENDERER']}, {edges}"] = milliseconds(draw)
    cv2.imwrite(sys.argv[1], cv2.cvtColor(pixels, cv2.COLOR_RGBA2BGR))
    bare = np.empty((HEIGHT, WIDTH, 3), np.uint8)
    times["Only writing the pixels"] = milliseconds(bare.fill, 250)
    print(json.dumps(times))


main()
