;; Builds and evaluates expression trees on the GC heap, with subtypes, casts, arrays and call_ref.
;; The number of rounds is four to the power of the number of arguments. It prints a sum in hex.
(module
  (import "wasi_snapshot_preview1" "args_sizes_get" (func $args_sizes_get (param i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "fd_write" (func $fd_write (param i32 i32 i32 i32) (result i32)))
  (memory (export "memory") 1)
  (rec
    (type $eval (func (param (ref $node)) (result i32)))
    (type $node (sub (struct (field (ref $eval))))))
  (type $leaf (sub final $node (struct (field (ref $eval)) (field i32))))
  (type $pair (sub final $node (struct (field (ref $eval)) (field (ref $node)) (field (ref $node)))))
  (type $forest (array (mut (ref null $node))))
  (elem declare func $value $sum $mix)

  (func $run (param $n (ref $node)) (result i32)
    (call_ref $eval (local.get $n) (struct.get $node 0 (local.get $n))))
  (func $left (param $n (ref $node)) (result i32) (call $run (struct.get $pair 1 (ref.cast (ref $pair) (local.get $n)))))
  (func $right (param $n (ref $node)) (result i32) (call $run (struct.get $pair 2 (ref.cast (ref $pair) (local.get $n)))))
  (func $value (type $eval) (struct.get $leaf 1 (ref.cast (ref $leaf) (local.get 0))))
  (func $sum (type $eval) (i32.add (call $left (local.get 0)) (call $right (local.get 0))))
  (func $mix (type $eval) (i32.xor (i32.mul (call $left (local.get 0)) (i32.const 31)) (call $right (local.get 0))))

  (func $build (param $depth i32) (param $seed i32) (result (ref $node))
    (if (i32.eqz (local.get $depth)) (then (return (struct.new $leaf (ref.func $value) (local.get $seed)))))
    (struct.new $pair
      (select (result (ref $eval)) (ref.func $sum) (ref.func $mix) (i32.and (local.get $depth) (i32.const 1)))
      (call $build (i32.sub (local.get $depth) (i32.const 1)) (i32.add (local.get $seed) (local.get $depth)))
      (call $build (i32.sub (local.get $depth) (i32.const 1)) (i32.mul (local.get $seed) (i32.const 3)))))

  (func (export "_start") (local $rounds i32) (local $total i32) (local $kept (ref $forest)) (local $at i32)
    (drop (call $args_sizes_get (i32.const 0) (i32.const 4)))
    (local.set $rounds (i32.shl (i32.const 1) (i32.shl (i32.load (i32.const 0)) (i32.const 1))))
    (local.set $kept (array.new $forest (call $build (i32.const 0) (i32.const 0)) (i32.const 16)))
    (loop $next
      (array.set $forest (local.get $kept) (i32.and (local.get $rounds) (i32.const 15)) (call $build (i32.const 11) (local.get $rounds)))
      (local.set $total (i32.add (i32.rotl (local.get $total) (i32.const 5))
        (call $run (ref.as_non_null (array.get $forest (local.get $kept) (i32.and (local.get $total) (i32.const 15)))))))
      (br_if $next (local.tee $rounds (i32.sub (local.get $rounds) (i32.const 1)))))
    (loop $digit
      (i32.store8 offset=32 (local.get $at)
        (i32.load8_u offset=64 (i32.and (i32.rotl (local.get $total) (i32.shl (i32.add (local.get $at) (i32.const 1)) (i32.const 2))) (i32.const 15))))
      (br_if $digit (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 1))) (i32.const 8))))
    (drop (call $fd_write (i32.const 1) (i32.const 16) (i32.const 1) (i32.const 0))))
  (data (i32.const 16) "\20\00\00\00\09\00\00\00")
  (data (i32.const 40) "\n")
  (data (i32.const 64) "0123456789abcdef"))
