// The result depends on the order under --patterns tosa.compose,tosa.to-reshape-eager.
func.func @order(%x: tensor<5x1x6x7xf32>) -> tensor<7x6x5x1xf32> {
  %a = tosa.transpose %x {perms = array<i32: 0, 2, 3, 1>} : (tensor<5x1x6x7xf32>) -> tensor<5x6x7x1xf32>
  %b = tosa.transpose %a {perms = array<i32: 2, 1, 0, 3>} : (tensor<5x6x7x1xf32>) -> tensor<7x6x5x1xf32>
  return %b : tensor<7x6x5x1xf32>
}
