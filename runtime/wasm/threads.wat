;; There is one thread. So parallel loops run in turn, and a lock is always free.

(func $.core_count (result i32) (i32.const 1))
(func $.thread_launch (param $code i32) (param $captures anyref) (result i32) (i32.const 0))
(func $.fail_again (param $failure anyref) (unreachable))

(type $.monitor (struct))

(func $.monitor_new (result anyref) (struct.new $.monitor))
(func $.monitor_enter (param $monitor anyref))
(func $.monitor_leave (param $monitor anyref))
(func $.monitor_wait (param $monitor anyref))
(func $.monitor_wake (param $monitor anyref))

(global $.process_object (mut anyref) (ref.null none))
(global $.process_type (mut i32) (i32.const 0))

(func $.process_value (param $object anyref) (param $type i32) (result anyref) (result i32)
  (if (ref.is_null (global.get $.process_object))
    (then (global.set $.process_object (local.get $object)) (global.set $.process_type (local.get $type))))
  (global.get $.process_object)
  (global.get $.process_type))

(global $.queue_object (mut anyref) (ref.null none))
(global $.queue_type (mut i32) (i32.const 0))

(func $.thread_queue (result anyref) (result i32) (global.get $.queue_object) (global.get $.queue_type))

(func $.set_thread_queue (param $object anyref) (param $type i32)
  (global.set $.queue_object (local.get $object))
  (global.set $.queue_type (local.get $type)))
