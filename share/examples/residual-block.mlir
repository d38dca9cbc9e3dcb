// A residual block as a converter leaves it: each convolution is wrapped in transposes.
func.func @block(%image: tensor<1x16x16x8xf32>, %w1: tensor<8x8x3x3xf32>, %b1: tensor<8xf32>, %w2: tensor<8x8x3x3xf32>, %b2: tensor<8xf32>) -> tensor<1x16x16x8xf32> {
  %zero = stablehlo.constant dense<0.000000e+00> : tensor<1x8x16x16xf32>
  %x = stablehlo.transpose %image, dims = [0, 3, 1, 2] : (tensor<1x16x16x8xf32>) -> tensor<1x8x16x16xf32>
  %in1 = stablehlo.transpose %x, dims = [0, 2, 3, 1] : (tensor<1x8x16x16xf32>) -> tensor<1x16x16x8xf32>
  %k1 = stablehlo.transpose %w1, dims = [2, 3, 1, 0] : (tensor<8x8x3x3xf32>) -> tensor<3x3x8x8xf32>
  %conv1 = stablehlo.convolution(%in1, %k1) dim_numbers = [b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f], window = {stride = [1, 1], pad = [[1, 1], [1, 1]]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x16x16x8xf32>, tensor<3x3x8x8xf32>) -> tensor<1x16x16x8xf32>
  %out1 = stablehlo.transpose %conv1, dims = [0, 3, 1, 2] : (tensor<1x16x16x8xf32>) -> tensor<1x8x16x16xf32>
  %bias1 = stablehlo.broadcast_in_dim %b1, dims = [1] : (tensor<8xf32>) -> tensor<1x8x16x16xf32>
  %sum1 = stablehlo.add %out1, %bias1 : tensor<1x8x16x16xf32>
  %relu1 = stablehlo.maximum %sum1, %zero : tensor<1x8x16x16xf32>
  %in2 = stablehlo.transpose %relu1, dims = [0, 2, 3, 1] : (tensor<1x8x16x16xf32>) -> tensor<1x16x16x8xf32>
  %k2 = stablehlo.transpose %w2, dims = [2, 3, 1, 0] : (tensor<8x8x3x3xf32>) -> tensor<3x3x8x8xf32>
  %conv2 = stablehlo.convolution(%in2, %k2) dim_numbers = [b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f], window = {stride = [1, 1], pad = [[1, 1], [1, 1]]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x16x16x8xf32>, tensor<3x3x8x8xf32>) -> tensor<1x16x16x8xf32>
  %out2 = stablehlo.transpose %conv2, dims = [0, 3, 1, 2] : (tensor<1x16x16x8xf32>) -> tensor<1x8x16x16xf32>
  %bias2 = stablehlo.broadcast_in_dim %b2, dims = [1] : (tensor<8xf32>) -> tensor<1x8x16x16xf32>
  %sum2 = stablehlo.add %out2, %bias2 : tensor<1x8x16x16xf32>
  %skip = stablehlo.add %sum2, %x : tensor<1x8x16x16xf32>
  %relu2 = stablehlo.maximum %skip, %zero : tensor<1x8x16x16xf32>
  %y = stablehlo.transpose %relu2, dims = [0, 2, 3, 1] : (tensor<1x8x16x16xf32>) -> tensor<1x16x16x8xf32>
  return %y : tensor<1x16x16x8xf32>
}
