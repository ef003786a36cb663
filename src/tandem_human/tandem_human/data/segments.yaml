# What the shipped motion model is learned from. The segments are model-labelled, from plots of
# hip height and joint speed. Times are seconds; without them the whole clip is used.
format_version: 1
walk:
  - {file: cmu/16_11.bvh}
  - {file: cmu/16_12.bvh}
  - {file: cmu/16_13.bvh}
  - {file: cmu/16_14.bvh}
  - {file: cmu/16_15.bvh}
  - {file: cmu/16_16.bvh}
  - {file: cmu/16_21.bvh}
  - {file: cmu/16_22.bvh}
  - {file: cmu/16_23.bvh}
  - {file: cmu/16_24.bvh}
  - {file: cmu/16_25.bvh}
  - {file: cmu/16_26.bvh}
  - {file: cmu/16_31.bvh}
  - {file: cmu/16_32.bvh}
  - {file: cmu/16_47.bvh}
  - {file: cmu/16_58.bvh}
  - {file: cmu/02_01.bvh}
  - {file: cmu/02_02.bvh}
  - {file: cmu_cgspeed/07_01.bvh}
  - {file: cmu_cgspeed/08_01.bvh}
  - {file: cmu_cgspeed/69_02_walk_forward.bvh}
  - {file: cmu_cgspeed/07_04-slow_walk.bvh}
  - {file: cmu_cgspeed/07_05-slow_walk.bvh}
  - {file: cmu_cgspeed/08_08-walk2.bvh}
  - {file: cmu_daz/07_02.bvh}
  - {file: cmu_daz/07_03.bvh}
  - {file: cmu_daz/07_06.bvh}
  - {file: cmu_daz/07_08.bvh}
  - {file: cmu_daz/07_09.bvh}
  - {file: cmu_daz/07_12.bvh}
  - {file: cmu_daz/08_02.bvh}
  - {file: cmu_daz/08_03.bvh}
  - {file: cmu_daz/08_04.bvh}
idle:
  - {file: cmu_cgspeed/137_28-normal_wait.bvh, start: 0, end: 1.2}
  - {file: cmu_cgspeed/137_28-normal_wait.bvh, start: 28.5, end: 30.9}
sit_down:
  - {file: cmu/14_31.bvh, start: 1.0, end: 2.8}
  - {file: cmu/14_31.bvh, start: 10.0, end: 11.8}
  - {file: cmu/14_32.bvh, start: 1.4, end: 3.1}
  - {file: cmu/14_32.bvh, start: 10.4, end: 12.1}
  - {file: cmu/14_32.bvh, start: 18.9, end: 20.6}
stand_up:
  - {file: cmu/14_31.bvh, start: 6.6, end: 8.4}
  - {file: cmu/14_31.bvh, start: 14.5, end: 16.2}
  - {file: cmu/14_32.bvh, start: 5.4, end: 7.2}
  - {file: cmu/14_32.bvh, start: 16.2, end: 17.9}
get_up_front:
  - {file: deepmimic/getup_facedown.bvh}
get_up_back:
  - {file: deepmimic/getup_faceup.bvh}
