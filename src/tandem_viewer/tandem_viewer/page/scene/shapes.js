// Geometry: solids merged into one mesh a body, and meshes from the viewer.

import * as THREE from "../vendor/three.js";
import { toast } from "../dom.js";
import { authorization } from "../link.js";
import { invalidate } from "./view.js";

const UNIT_SHAPES = {
  box: new THREE.BoxGeometry(),
  cylinder: new THREE.CylinderGeometry(0.5, 0.5, 1, 32).rotateX(Math.PI / 2),
  ellipsoid: new THREE.SphereGeometry(0.5, 24, 16),
};
const geometries = new Map();

export function setPose(object, pose) {
  object.position.fromArray(pose);
  object.quaternion.fromArray(pose, 3).normalize();
  return object;
}

export function surface(color, geometry) {
  const material = new THREE.MeshStandardMaterial({ color: color ?? "#ffffff", vertexColors: true, roughness: 0.72 });
  return Object.assign(new THREE.Mesh(geometry, material), { castShadow: true, receiveShadow: true });
}

export function mergedSolids(solids) {
  const pieces = solids.map(({ kind, size, pose, color }) => {
    const placed = setPose(new THREE.Object3D(), pose);
    placed.scale.fromArray(size);
    placed.updateMatrix();
    const piece = UNIT_SHAPES[kind].clone().applyMatrix4(placed.matrix).deleteAttribute("uv");
    const levels = new THREE.Color(color).toArray();
    const colors = Float32Array.from({ length: 3 * piece.attributes.position.count }, (_, at) => levels[at % 3]);
    return piece.setAttribute("color", new THREE.BufferAttribute(colors, 3));
  });
  return surface(null, THREE.mergeGeometries(pieces));
}

/** Its geometry is shared, and comes when it has loaded. */
export function meshFrom({ key, color, pose, scale }) {
  const mesh = Object.assign(surface(color), { visible: false });
  if (pose) setPose(mesh, pose).scale.fromArray(scale);
  geometryOf(key).then((geometry) => {
    Object.assign(mesh, { geometry, visible: Boolean(geometry.index) });
    invalidate();
  });
  return mesh;
}

export function geometryOf(key) {
  if (!geometries.has(key)) geometries.set(key, load(key));
  return geometries.get(key);
}

export const allLoaded = () => Promise.all(geometries.values());

async function load(key) {
  const geometry = new THREE.BufferGeometry();
  geometry.userData.isShared = true;
  const response = await fetch(`/meshes/${key}`, { headers: authorization }).catch(() => null);
  if (!response?.ok) {
    toast("A mesh could not be loaded, and is left out.", true);
    geometries.delete(key);
    return geometry;
  }
  const data = await response.arrayBuffer();
  const [vertices, triangles] = new Uint32Array(data, 0, 2);
  const rows = new THREE.InterleavedBuffer(new Float32Array(data, 8, 9 * vertices), 9);
  ["position", "normal", "color"].forEach((name, at) => {
    geometry.setAttribute(name, new THREE.InterleavedBufferAttribute(rows, 3, 3 * at));
  });
  return geometry.setIndex(new THREE.BufferAttribute(new Uint32Array(data, 8 + 36 * vertices, 3 * triangles), 1));
}

// Materials are kept, as the renderer would otherwise compile their programs again and again.
const flatMaterials = new Map();

/** Unlit, for what is drawn over the scene. */
export function flat(geometry, color, opacity = 1, depthTest = true) {
  const key = `${color} ${opacity} ${depthTest}`;
  if (!flatMaterials.has(key)) {
    const options = { color, opacity, depthTest, transparent: true, depthWrite: false, toneMapped: false };
    const material = new THREE.MeshBasicMaterial({ ...options, side: THREE.DoubleSide, forceSinglePass: true });
    flatMaterials.set(key, material);
  }
  return new THREE.Mesh(geometry, flatMaterials.get(key));
}

export const polygon = (outline) => new THREE.ShapeGeometry(new THREE.Shape(outline.map((it) => new THREE.Vector2(...it))));

/** A band on the floor through points [x, y]. WebGL's own lines are one pixel wide. */
export function band(points, width) {
  const corners = points.slice(1).flatMap(([x, y], at) => {
    const [u, v] = points[at];
    const scale = width / 2 / (Math.hypot(x - u, y - v) || 1);
    const [a, b] = [(v - y) * scale, (x - u) * scale];
    return [u + a, v + b, 0, u - a, v - b, 0, x - a, y - b, 0, u + a, v + b, 0, x - a, y - b, 0, x + a, y + b, 0];
  });
  return new THREE.BufferGeometry().setAttribute("position", new THREE.Float32BufferAttribute(corners, 3));
}

export function placedAt(object, x, y, z) {
  object.position.set(x, y, z);
  return object;
}

export function discard(object) {
  object.removeFromParent();
  object.traverse(({ geometry, material }) => {
    if (geometry && !geometry.userData.isShared) geometry.dispose();
    if (material?.userData.ownsMap) material.map.dispose();
  });
}

/** Replaces a group's children. */
export function refill(group, children) {
  [...group.children].forEach(discard);
  for (const child of children.flat(Infinity)) group.add(child);
  invalidate();
}
