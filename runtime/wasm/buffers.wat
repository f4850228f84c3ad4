;; Text buffers, and the text of what is made in one.

(type $.buffer (struct (field $units (mut (ref $.units))) (field $size (mut i32))))

(func $.buffer_new (result anyref) (struct.new $.buffer (array.new_default $.units (i32.const 32)) (i32.const 0)))

(func $.grow (param $buffer (ref null $.buffer)) (param $least i32) (local $units (ref null $.units))
  (local.set $units (array.new_default $.units
    (i32.add (local.get $least) (struct.get $.buffer $size (local.get $buffer)))))
  (array.copy $.units $.units (local.get $units) (i32.const 0)
    (struct.get $.buffer $units (local.get $buffer)) (i32.const 0) (struct.get $.buffer $size (local.get $buffer)))
  (struct.set $.buffer $units (local.get $buffer) (ref.as_non_null (local.get $units))))

;; Adds `count` units that are yet to be written, and gives all the units and where those start.
(func $.extend (param $any anyref) (param $count i32) (result (ref $.units)) (result i32)
  (local $buffer (ref null $.buffer)) (local $start i32) (local $end i32)
  (local.set $buffer (ref.cast (ref null $.buffer) (local.get $any)))
  (local.set $start (struct.get $.buffer $size (local.get $buffer)))
  (local.set $end (i32.add (local.get $start) (local.get $count)))
  (if (i32.gt_u (local.get $end) (array.len (struct.get $.buffer $units (local.get $buffer))))
    (then (call $.grow (local.get $buffer) (local.get $end))))
  (struct.set $.buffer $size (local.get $buffer) (local.get $end))
  (struct.get $.buffer $units (local.get $buffer))
  (local.get $start))

(func $.buffer_append_slice (param $buffer anyref) (param $text externref) (param $start i32) (param $end i32)
  (local $units (ref null $.units)) (local $at i32)
  (local.set $units (local.set $at (call $.extend (local.get $buffer) (i32.sub (local.get $end) (local.get $start)))))
  (if (i32.gt_u (i32.sub (local.get $end) (local.get $start)) (i32.const 24))
    (then
      (drop (call $.into_units (call $.text_slice (local.get $text) (local.get $start) (local.get $end))
        (local.get $units) (local.get $at)))
      (return)))
  (loop $next
    (if (i32.lt_u (local.get $start) (local.get $end))
      (then
        (array.set $.units (local.get $units) (local.get $at) (call $.unit (local.get $text) (local.get $start)))
        (local.set $at (i32.add (local.get $at) (i32.const 1)))
        (local.set $start (i32.add (local.get $start) (i32.const 1)))
        (br $next)))))

(func $.buffer_append (param $buffer anyref) (param $text externref)
  (if (i32.eqz (ref.is_null (local.get $text)))
    (then (call $.buffer_append_slice (local.get $buffer) (local.get $text) (i32.const 0)
      (call $.text_size (local.get $text))))))

(func $.buffer_append_char (param $buffer anyref) (param $c i32)
  (if (i32.gt_u (local.get $c) (i32.const 0xFFFF))
    (then (call $.buffer_append (local.get $buffer) (call $.text_of_char (local.get $c))))
    (else (array.set $.units (call $.extend (local.get $buffer) (i32.const 1)) (local.get $c)))))

(func $.buffer_text (param $any anyref) (result externref) (local $buffer (ref null $.buffer))
  (local.set $buffer (ref.cast (ref null $.buffer) (local.get $any)))
  (call $.from_units (struct.get $.buffer $units (local.get $buffer)) (i32.const 0)
    (struct.get $.buffer $size (local.get $buffer))))

;; Integers.

(func $.append_u64 (param $buffer anyref) (param $number i64) (local $rest i64) (local $count i32)
  (local $units (ref null $.units)) (local $start i32)
  (local.set $rest (local.get $number))
  (loop $count
    (local.set $count (i32.add (local.get $count) (i32.const 1)))
    (br_if $count (i64.ne (local.tee $rest (i64.div_u (local.get $rest) (i64.const 10))) (i64.const 0))))
  (local.set $units (local.set $start (call $.extend (local.get $buffer) (local.get $count))))
  (loop $digit
    (array.set $.units (local.get $units)
      (i32.add (local.get $start) (local.tee $count (i32.sub (local.get $count) (i32.const 1))))
      (i32.add (i32.const 48) (i32.wrap_i64 (i64.rem_u (local.get $number) (i64.const 10)))))
    (local.set $number (i64.div_u (local.get $number) (i64.const 10)))
    (br_if $digit (local.get $count))))

(func $.append_i64 (param $buffer anyref) (param $number i64)
  (if (i64.lt_s (local.get $number) (i64.const 0))
    (then
      (call $.buffer_append_char (local.get $buffer) (i32.const 45))
      (local.set $number (i64.sub (i64.const 0) (local.get $number)))))
  (call $.append_u64 (local.get $buffer) (local.get $number)))

(func $.append_i32 (param $buffer anyref) (param $value i32)
  (call $.append_i64 (local.get $buffer) (i64.extend_i32_s (local.get $value))))

(global $.scratch (mut (ref $.buffer)) (struct.new $.buffer (array.new_default $.units (i32.const 64)) (i32.const 0)))

;; An empty buffer, for a text that is finished before any of the program's code runs.
(func $.clear_scratch (result anyref) (struct.set $.buffer $size (global.get $.scratch) (i32.const 0))
  (global.get $.scratch))

(func $.text_of_u64 (param $number i64) (result externref)
  (call $.append_u64 (call $.clear_scratch) (local.get $number))
  (call $.buffer_text (global.get $.scratch)))

(func $.text_of_i64 (param $number i64) (result externref)
  (call $.append_i64 (call $.clear_scratch) (local.get $number))
  (call $.buffer_text (global.get $.scratch)))

(func $.chars_to_string (param $chars (ref null $.numbers)) (result externref) (local $buffer anyref) (local $at i32)
  (local.set $buffer (call $.buffer_new))
  (loop $next
    (if (i32.lt_u (local.get $at) (array.len (local.get $chars)))
      (then
        (call $.buffer_append_char (local.get $buffer) (array.get $.numbers (local.get $chars) (local.get $at)))
        (local.set $at (i32.add (local.get $at) (i32.const 1)))
        (br $next))))
  (call $.buffer_text (local.get $buffer)))
