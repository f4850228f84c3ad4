;; Failures, and what else a program asks of its host. mewc/wasm/runtime.py says how these files are read.

(import "host" "fail" (func $.fail (param $reason externref) (param $location i32)))
(import "host" "push_frame" (func $.push_frame (param $name i32) (param $location i32)))
(import "host" "pop_frame" (func $.pop_frame (result i32)))
(import "host" "identity" (func $.identity (param $object anyref) (result i32)))
(import "host" "remainder" (func $.remainder_f32 (param $a f32) (param $b f32) (result f32)))
(import "host" "remainder" (func $.remainder_f64 (param $a f64) (param $b f64) (result f64)))
(import "host" "write" (func $.write (param $text externref)))

;; The number of the last location that was set. Number 0 stands for this one.
(global $.location (mut i32) (i32.const 0))

;; Around each of the user's functions in a debug build.
(func $.enter (param $name i32) (call $.push_frame (local.get $name) (global.get $.location)))
(func $.leave (global.set $.location (call $.pop_frame)))

(global $.last_identity (mut i32) (i32.const 1))

;; Odd, and so never 0.
(func $.new_identity (result i32)
  (global.set $.last_identity (i32.add (global.get $.last_identity) (i32.const 2)))
  (global.get $.last_identity))

(global $.ambient_object (mut anyref) (ref.null none))
(global $.ambient_type (mut i32) (i32.const 0))

(func $.ambient (result anyref) (result i32) (global.get $.ambient_object) (global.get $.ambient_type))

(func $.set_ambient (param $object anyref) (param $type i32)
  (global.set $.ambient_object (local.get $object))
  (global.set $.ambient_type (local.get $type)))

;; JavaScript cannot look into our arrays. Bytes pass through one page of memory.

(type $.bytes (array (mut i8)))
(type $.numbers (array (mut i32)))
(type $.strings (array (mut externref)))
(memory $.memory 1)

(func $.bytes_new (param $count i32) (result (ref $.bytes)) (array.new_default $.bytes (local.get $count)))
(func $.bytes_count (param $bytes (ref null $.bytes)) (result i32) (array.len (local.get $bytes)))

(func $.bytes_export (param $bytes (ref null $.bytes)) (param $start i32) (param $count i32) (local $i i32)
  (loop $next
    (i32.store8 (local.get $i) (array.get_u $.bytes (local.get $bytes) (i32.add (local.get $start) (local.get $i))))
    (br_if $next (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (local.get $count)))))

(func $.bytes_import (param $bytes (ref null $.bytes)) (param $start i32) (param $count i32) (local $i i32)
  (loop $next
    (array.set $.bytes (local.get $bytes) (i32.add (local.get $start) (local.get $i)) (i32.load8_u (local.get $i)))
    (br_if $next (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (local.get $count)))))

(func $.numbers_count (param $numbers (ref null $.numbers)) (result i32) (array.len (local.get $numbers)))

(func $.numbers_set (param $numbers (ref null $.numbers)) (param $at i32) (param $number i32)
  (array.set $.numbers (local.get $numbers) (local.get $at) (local.get $number)))

(func $.strings_new (param $count i32) (result (ref $.strings)) (array.new_default $.strings (local.get $count)))
(func $.strings_count (param $strings (ref null $.strings)) (result i32) (array.len (local.get $strings)))

(func $.strings_get (param $strings (ref null $.strings)) (param $at i32) (result externref)
  (array.get $.strings (local.get $strings) (local.get $at)))

(func $.strings_set (param $strings (ref null $.strings)) (param $at i32) (param $text externref)
  (array.set $.strings (local.get $strings) (local.get $at) (local.get $text)))
