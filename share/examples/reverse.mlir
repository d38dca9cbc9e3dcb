func.func @main(%x: tensor<4x4x4xf32>) -> tensor<4x4x4xf32> {
  %t = stablehlo.transpose %x, dims = [1, 2, 0] : (tensor<4x4x4xf32>) -> tensor<4x4x4xf32>
  %r = stablehlo.reverse %t, dims = [0] : tensor<4x4x4xf32>
  %u = stablehlo.transpose %r, dims = [2, 0, 1] : (tensor<4x4x4xf32>) -> tensor<4x4x4xf32>
  return %u : tensor<4x4x4xf32>
}
