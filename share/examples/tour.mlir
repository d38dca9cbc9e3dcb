// A channels-first image passes through a channels-last convolution, and back.
func.func @main(%image: tensor<1x3x32x32xf32>, %weights: tensor<8x3x3x3xf32>) -> tensor<1x8x32x32xf32> {
  %nhcw = stablehlo.transpose %image, dims = [0, 2, 1, 3] : (tensor<1x3x32x32xf32>) -> tensor<1x32x3x32xf32>
  %nhwc = stablehlo.transpose %nhcw, dims = [0, 1, 3, 2] : (tensor<1x32x3x32xf32>) -> tensor<1x32x32x3xf32>
  %hwio = stablehlo.transpose %weights, dims = [2, 3, 1, 0] : (tensor<8x3x3x3xf32>) -> tensor<3x3x3x8xf32>
  %conv = stablehlo.convolution(%nhwc, %hwio) dim_numbers = [b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f], window = {stride = [1, 1], pad = [[1, 1], [1, 1]]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x32x32x3xf32>, tensor<3x3x3x8xf32>) -> tensor<1x32x32x8xf32>
  %nchw = stablehlo.transpose %conv, dims = [0, 3, 1, 2] : (tensor<1x32x32x8xf32>) -> tensor<1x8x32x32xf32>
  %out = stablehlo.tanh %nchw : tensor<1x8x32x32xf32>
  return %out : tensor<1x8x32x32xf32>
}
