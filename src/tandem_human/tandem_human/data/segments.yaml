# What the shipped motion model is learned from. The segments are model-labelled, from plots of
# the hips, hands and joints. Times are seconds; without them the whole clip is used.
# The walks of subject 02 are left out, so that the model can be tested on them.
format_version: 1
walk:
  - {file: cmu/16_11.bvh}
  - {file: cmu/16_12.bvh}
  - {file: cmu/16_13.bvh}
  - {file: cmu/16_14.bvh}
  - {file: cmu/16_15.bvh}
  - {file: cmu/16_16.bvh}
  - {file: cmu/16_17.bvh}
  - {file: cmu/16_18.bvh}
  - {file: cmu/16_19.bvh}
  - {file: cmu/16_20.bvh}
  - {file: cmu/16_21.bvh}
  - {file: cmu/16_22.bvh}
  - {file: cmu/16_23.bvh}
  - {file: cmu/16_24.bvh}
  - {file: cmu/16_25.bvh}
  - {file: cmu/16_26.bvh}
  - {file: cmu/16_27.bvh}
  - {file: cmu/16_28.bvh}
  - {file: cmu/16_29.bvh}
  - {file: cmu/16_30.bvh}
  - {file: cmu/16_31.bvh}
  - {file: cmu/16_32.bvh}
  - {file: cmu/16_33.bvh}
  - {file: cmu/16_34.bvh}
  - {file: cmu/16_47.bvh}
  - {file: cmu/16_58.bvh}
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
reach:
  - {file: cmu/02_06.bvh, start: 0.3, end: 1.2}
  - {file: cmu/14_05.bvh, start: 0.3, end: 1.2}
  - {file: cmu/14_07.bvh, start: 0.1, end: 1.1}
  - {file: cmu/14_08.bvh, start: 0.3, end: 1.3}
  - {file: cmu/14_08.bvh, start: 9.9, end: 10.9}
  - {file: cmu/14_08.bvh, start: 19.6, end: 20.5}
  - {file: cmu/14_12.bvh, start: 0.1, end: 1.2}
  - {file: cmu/14_24.bvh, start: 0.6, end: 1.5, hand: left}
  - {file: cmu_daz_rebuilt/62_13.bvh, start: 13.9, end: 15.0}
  - {file: cmu_daz_rebuilt/62_18.bvh, start: 0.7, end: 1.8}
  - {file: cmu_daz_rebuilt/62_20.bvh, start: 1.0, end: 2.0}
retract:
  - {file: cmu/02_06.bvh, start: 16.0, end: 17.2}
  - {file: cmu/14_05.bvh, start: 2.5, end: 3.2}
  - {file: cmu/14_07.bvh, start: 4.9, end: 5.7}
  - {file: cmu/14_08.bvh, start: 4.2, end: 5.3}
  - {file: cmu/14_08.bvh, start: 18.0, end: 19.0}
  - {file: cmu/14_24.bvh, start: 11.0, end: 11.9, hand: left}
  - {file: cmu/14_37.bvh, start: 2.5, end: 3.6, hand: left}
  - {file: cmu_daz_rebuilt/62_13.bvh, start: 15.0, end: 16.0}
  - {file: cmu_daz_rebuilt/62_19.bvh, start: 9.0, end: 10.0}
  - {file: cmu_daz_rebuilt/62_20.bvh, start: 2.0, end: 2.8}
reach_both:
  - {file: cmu/14_08.bvh, start: 5.4, end: 6.2}
  - {file: cmu_daz_rebuilt/62_13.bvh, start: 10.4, end: 11.5}
  - {file: hrc_upper_body/CollaborativeLifting_0.bvh, start: 0.6, end: 2.6}
  - {file: hrc_upper_body/CollaborativeLifting_3.bvh, start: 0.1, end: 1.8}
retract_both:
  - {file: cmu/14_07.bvh, start: 11.7, end: 12.5}
  - {file: cmu_daz_rebuilt/62_13.bvh, start: 12.0, end: 13.2}
  - {file: hrc_upper_body/CollaborativeLifting_0.bvh, start: 6.0, end: 8.0}
  - {file: hrc_upper_body/CollaborativeLifting_3.bvh, start: 4.9, end: 6.6}
offer:
  - {file: hrc_upper_body/HumanRobotHandover_0.bvh, start: 1.2, end: 3.0}
  - {file: hrc_upper_body/HumanRobotHandover_1.bvh, start: 2.8, end: 4.3}
  - {file: hrc_upper_body/HumanRobotHandover_4.bvh, start: 1.1, end: 2.7}
withdraw:
  - {file: hrc_upper_body/HumanRobotHandover_0.bvh, start: 11.2, end: 12.4}
  - {file: hrc_upper_body/HumanRobotHandover_1.bvh, start: 8.8, end: 10.2}
  - {file: hrc_upper_body/HumanRobotHandover_4.bvh, start: 8.0, end: 9.8}
screw:
  - {file: cmu_daz_rebuilt/62_04.bvh, start: 7.53, end: 8.4}
  - {file: cmu_daz_rebuilt/62_04.bvh, start: 8.4, end: 9.2}
  - {file: cmu_daz_rebuilt/62_04.bvh, start: 9.2, end: 10.05}
  - {file: cmu_daz_rebuilt/62_04.bvh, start: 10.05, end: 10.8}
  - {file: cmu_daz_rebuilt/62_04.bvh, start: 10.8, end: 11.7}
  - {file: cmu_daz_rebuilt/62_04.bvh, start: 15.35, end: 16.27}
  - {file: cmu_daz_rebuilt/62_04.bvh, start: 16.27, end: 17.07}
  - {file: cmu_daz_rebuilt/62_04.bvh, start: 17.07, end: 17.9}
