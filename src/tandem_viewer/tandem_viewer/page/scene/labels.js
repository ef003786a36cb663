// Tags that keep their size on the screen. They are part of the picture, and so of a film.

import * as THREE from "../vendor/three.js";
import { el } from "../dom.js";
import { camera } from "./view.js";

const HEIGHT = 20; // pixels
const SHARPNESS = 2;
const FONT = `500 ${12 * SHARPNESS}px system-ui, sans-serif`;

export function label(text, background) {
  const picture = el("canvas");
  const pen = picture.getContext("2d");
  pen.font = FONT;
  Object.assign(picture, { width: pen.measureText(text).width + 14 * SHARPNESS, height: HEIGHT * SHARPNESS });
  Object.assign(pen, { font: FONT, fillStyle: background, textAlign: "center", textBaseline: "middle" });
  pen.roundRect(0, 0, picture.width, picture.height, picture.height / 2);
  pen.fill();
  pen.fillStyle = "#ffffff";
  pen.fillText(text, picture.width / 2, picture.height / 2 + 1);
  const map = Object.assign(new THREE.CanvasTexture(picture), { colorSpace: THREE.SRGBColorSpace });
  map.minFilter = THREE.LinearFilter;
  const material = new THREE.SpriteMaterial({ map, sizeAttenuation: false, depthTest: false, toneMapped: false });
  material.userData.ownsMap = true;
  return Object.assign(new THREE.Sprite(material), { renderOrder: 10 });
}

/** Sizes them for a view of this height, and lifts each one above those that it would cover. */
export function arrange(sprites, viewHeight) {
  const scale = (2 * Math.tan(THREE.MathUtils.degToRad(camera.fov / 2)) * HEIGHT) / viewHeight;
  camera.updateMatrixWorld();
  const tags = sprites.map((sprite) => {
    const { x, y } = sprite.position.clone().project(camera).multiplyScalar(viewHeight / 2);
    return { sprite, x: x * camera.aspect, y, width: sprite.material.map.image.width / SHARPNESS };
  }).sort((a, b) => a.y - b.y);
  tags.forEach((tag, at) => {
    const below = tags.slice(0, at).filter((it) => Math.abs(it.x - tag.x) < (it.width + tag.width) / 2);
    const lift = Math.max(0, ...below.map((it) => it.y + HEIGHT + 1 - tag.y));
    tag.y += lift;
    tag.sprite.center.set(0.5, -lift / HEIGHT);
    tag.sprite.scale.set((scale * tag.width) / HEIGHT, scale, 1);
  });
}
