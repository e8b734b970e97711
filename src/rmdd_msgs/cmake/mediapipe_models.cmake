# Read by wheel builds only (see pyproject.toml); colcon never includes it.

# RMDD runs some of mediapipe's models, but none of its code. The wheel takes those files, as the
# package rmdd_mediapipe: depending on mediapipe would install jax, and a second OpenCV that
# overwrites the first and needs libGL.
set(models
  face_detection/face_detection_full_range_sparse.tflite
  face_landmark/face_landmark.tflite
  iris_landmark/iris_landmark.tflite
  selfie_segmentation/selfie_segmentation_landscape.tflite)

execute_process(
  COMMAND "${Python3_EXECUTABLE}" -c
    "from importlib.metadata import distribution as d; print(d('mediapipe').locate_file(''))"
  OUTPUT_VARIABLE site OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
set(package "${SKBUILD_PLATLIB_DIR}/rmdd_mediapipe")
file(GLOB licence "${site}/mediapipe-*.dist-info/LICENSE")
file(WRITE "${CMAKE_BINARY_DIR}/mediapipe/__init__.py" "\"\"\"Models of Google's MediaPipe.\"\"\"\n")
install(FILES "${licence}" "${CMAKE_BINARY_DIR}/mediapipe/__init__.py" DESTINATION "${package}")
foreach(model IN LISTS models)
  cmake_path(GET model PARENT_PATH folder)
  install(FILES "${site}/mediapipe/modules/${model}" DESTINATION "${package}/modules/${folder}")
endforeach()
