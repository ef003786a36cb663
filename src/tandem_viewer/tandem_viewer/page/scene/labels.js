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
  const sprite = Object.assign(new THREE.Sprite(material), { renderOrder: 10 });
  sprite.center.set(0.5, 0);
  return sprite;
}

export function keepSize(sprite, viewHeight) {
  const { width, height } = sprite.material.map.image;
  const scale = (2 * Math.tan(THREE.MathUtils.degToRad(camera.fov / 2)) * HEIGHT) / viewHeight;
  sprite.scale.set((scale * width) / height, scale, 1);
}
