// The renderer, its lights and its camera. It draws only when something has changed.

import * as THREE from "../vendor/three.js";
import { byId, el } from "../dom.js";

THREE.Object3D.DEFAULT_UP.set(0, 0, 1);
const SKY = "#e9edf2";
// From the front and a little to the right, in radians.
const AZIMUTH = -1.25;
const ELEVATION = 0.62;
// The share of the view that the scene takes at first.
const FILLED = 0.9;

export const canvas = byId("view");
export const scene = new THREE.Scene();
export const camera = new THREE.PerspectiveCamera(36, 1, 0.1, 1000);
export const controls = new THREE.OrbitControls(camera, canvas);
const renderer = makeRenderer();
const gl = renderer?.getContext();
const isSoftware = /swiftshader|llvmpipe/i.test(gl?.getParameter(gl.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER));
const sun = new THREE.DirectionalLight("#fff8ee", 2.0);
const fillLight = new THREE.DirectionalLight("#e6eeff", 0.75);
const ground = new THREE.Mesh(new THREE.PlaneGeometry(), new THREE.ShadowMaterial({ opacity: 0.2, depthWrite: false }));
const beforeDrawing = [];
let whole = [new THREE.Box3(new THREE.Vector3(-1, -1, 0), new THREE.Vector3(1, 1, 1))];
/** Seconds that a picture takes the processor, where there is no graphics card. */
export let drawingCost = 0;
let isDue = false;
let fixedSize = null;

function makeRenderer() {
  try {
    const made = new THREE.WebGLRenderer({ canvas, antialias: true });
    made.shadowMap.enabled = true;
    made.toneMapping = THREE.NeutralToneMapping;
    return made;
  } catch {
    canvas.after(el("p", { className: "fault card" }, "This browser offers no WebGL 2, so there is no 3D view."));
    return null;
  }
}

scene.background = new THREE.Color(SKY);
sun.castShadow = ground.receiveShadow = true;
sun.shadow.mapSize.set(2048, 2048);
sun.shadow.radius = 3;
fillLight.position.set(1, -0.3, 0.35);
const skyLight = new THREE.HemisphereLight("#ffffff", "#cfcac2", 1.3);
scene.add(skyLight, sun, sun.target, fillLight, ground);
controls.maxPolarAngle = Math.PI / 2 - 0.01;
controls.zoomToCursor = true;
controls.addEventListener("change", invalidate);
new ResizeObserver(invalidate).observe(canvas);

export function invalidate() {
  if (isDue || fixedSize) return;
  isDue = true;
  requestAnimationFrame(() => {
    isDue = false;
    if (!fixedSize) draw();
  });
}

/** `prepare` is given the view's height in pixels. */
export function onDraw(prepare) {
  beforeDrawing.push(prepare);
}

const sizeNow = () => fixedSize ?? [canvas.clientWidth || 1, canvas.clientHeight || 1];

export function draw() {
  if (!renderer) return;
  const [width, height] = sizeNow();
  const density = fixedSize ? 1 : Math.min(devicePixelRatio, 2);
  const pixels = [width, height].map((it) => Math.round(it * density));
  if (canvas.width !== pixels[0] || canvas.height !== pixels[1]) renderer.setSize(...pixels, false);
  const distance = controls.getDistance();
  Object.assign(camera, { aspect: width / height, near: distance / 40, far: distance * 40 + 30 });
  camera.updateProjectionMatrix();
  castShadowsWithin(Math.min(0.75 * distance, union(whole).getSize(new THREE.Vector3()).length() + 1));
  for (const prepare of beforeDrawing) prepare(height);
  const began = performance.now();
  renderer.render(scene, camera);
  if (!isSoftware) return;
  // Reading a pixel waits for the picture.
  gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
  drawingCost = (performance.now() - began) / 1000;
}

/** The shadow map follows the view, so that it is as sharp for a nail as for a hall. */
function castShadowsWithin(reach) {
  const far = reach + 6;
  sun.target.position.copy(controls.target);
  sun.position.set(-0.42, -0.4, 1).setLength(far).add(controls.target);
  Object.assign(sun.shadow.camera, { left: -reach, right: reach, top: reach, bottom: -reach, near: 0, far: 2 * far });
  sun.shadow.camera.updateProjectionMatrix();
  sun.shadow.normalBias = reach / 350;
  ground.position.set(controls.target.x, controls.target.y, -reach / 500);
  ground.scale.setScalar(3 * reach);
}

/** Width and height in pixels for a film, or null for the canvas's own again. */
export function fixSize(size) {
  fixedSize = size;
  invalidate();
}

/** The boxes that the view is to hold at first. */
export function setWhole(boxes) {
  if (boxes.length) whole = boxes;
}

const union = (boxes) => boxes.reduce((all, box) => all.union(box), new THREE.Box3());
const cornersOf = ({ min, max }) =>
  [min.x, max.x].flatMap((x) => [min.y, max.y].flatMap((y) => [min.z, max.z].map((z) => new THREE.Vector3(x, y, z))));

/** Puts the camera as near as it can be with all of the boxes in view. */
export function lookAt(boxes = whole, elevation = ELEVATION, azimuth = AZIMUTH) {
  const [width, height] = sizeNow();
  const back = new THREE.Vector3(Math.cos(azimuth), Math.sin(azimuth), Math.tan(elevation)).normalize();
  const right = new THREE.Vector3(-Math.sin(azimuth), Math.cos(azimuth), 0);
  const slope = FILLED * Math.tan(THREE.MathUtils.degToRad(camera.fov / 2));
  const corners = boxes.flatMap(cornersOf);
  // Each pair of the frustum's sides is pushed in until both touch a corner.
  const fits = [[right, (slope * width) / height], [back.clone().cross(right), slope]].map(([axis, tangent]) => {
    const reach = (sign) => corners.reduce((most, it) => Math.max(most, sign * it.dot(axis) + tangent * it.dot(back)), -Infinity);
    return { aside: axis.clone().multiplyScalar((reach(1) - reach(-1)) / 2), depth: (reach(1) + reach(-1)) / 2 / tangent };
  });
  camera.position.copy(back).multiplyScalar(Math.max(fits[0].depth, fits[1].depth)).add(fits[0].aside).add(fits[1].aside);
  const middle = union(boxes).getCenter(new THREE.Vector3());
  controls.target.copy(camera.position).addScaledVector(back, middle.sub(camera.position).dot(back));
  controls.update();
  invalidate();
}

export const lookFromAbove = () => lookAt(whole, Math.PI / 2 - 0.001, -Math.PI / 2);

/** The world's axes that point most nearly to the right and away, as the viewer sees them. */
export function floorAxes() {
  const quarter = Math.PI / 2;
  const angle = quarter * Math.round(controls.getAzimuthalAngle() / quarter);
  const [cosine, sine] = [Math.round(Math.cos(angle)), Math.round(Math.sin(angle))];
  return { right: new THREE.Vector3(cosine, sine, 0), away: new THREE.Vector3(-sine, cosine, 0) };
}

export function rayThrough({ clientX, clientY }) {
  const { left, top, width, height } = canvas.getBoundingClientRect();
  const caster = new THREE.Raycaster();
  camera.updateMatrixWorld();
  caster.setFromCamera(new THREE.Vector2((2 * (clientX - left)) / width - 1, 1 - (2 * (clientY - top)) / height), camera);
  return caster;
}
