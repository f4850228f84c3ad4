;; Strings are the host's, in UTF-16, and never hold half a pair.

(type $.units (array (mut i16)))

(import "wasm:js-string" "length" (func $.text_size (param $text externref) (result i32)))
(import "wasm:js-string" "charCodeAt" (func $.unit (param $text externref) (param $at i32) (result i32)))
(import "wasm:js-string" "codePointAt" (func $.text_char (param $text externref) (param $at i32) (result i32)))
(import "wasm:js-string" "fromCodePoint" (func $.text_of_char (param $c i32) (result (ref extern))))
(import "wasm:js-string" "equals" (func $.text_equal (param $a externref) (param $b externref) (result i32)))
(import "wasm:js-string" "concat" (func $.concat (param $a externref) (param $b externref) (result (ref extern))))
(import "wasm:js-string" "substring"
  (func $.text_slice (param $text externref) (param $start i32) (param $end i32) (result (ref extern))))
(import "wasm:js-string" "fromCharCodeArray"
  (func $.from_units (param $units (ref null $.units)) (param $start i32) (param $end i32) (result (ref extern))))
(import "wasm:js-string" "intoCharCodeArray"
  (func $.into_units (param $text externref) (param $units (ref null $.units)) (param $start i32) (result i32)))

(import "host" "empty_text" (func $.empty_text (result externref)))
(import "host" "has_pairs" (func $.has_pairs (param $text externref) (result i32)))
(import "host" "find_unit" (func $.find_unit (param $text externref) (param $unit i32) (param $start i32) (result i32)))
(import "host" "text_find" (func $.text_find (param $text externref) (param $part externref) (param $at i32)
  (result i32)))
(import "host" "text_of_number" (func $.text_of_i32 (param $number i32) (result externref)))
(import "host" "text_of_bool" (func $.text_of_bool (param $value i32) (result externref)))
(import "host" "text_of_f32" (func $.text_of_f32 (param $number f32) (result externref)))
(import "host" "text_of_f64" (func $.text_of_f64 (param $number f64) (result externref)))

;; For a host without the built-in string functions.
(func $.units_get (param $units (ref null $.units)) (param $at i32) (result i32)
  (array.get_u $.units (local.get $units) (local.get $at)))
(func $.units_set (param $units (ref null $.units)) (param $at i32) (param $unit i32)
  (array.set $.units (local.get $units) (local.get $at) (local.get $unit)))

(func $.text_of_string (param $text externref) (result externref)
  (if (result externref) (ref.is_null (local.get $text)) (then (call $.empty_text)) (else (local.get $text))))

(func $.join (param $a externref) (param $b externref) (result externref)
  (call $.concat (call $.text_of_string (local.get $a)) (call $.text_of_string (local.get $b))))

(func $.char_size (param $c i32) (result i32) (i32.add (i32.const 1) (i32.gt_u (local.get $c) (i32.const 0xFFFF))))

;; 1 for either half of a pair, and else 0.
(func $.is_half (param $text externref) (param $at i32) (result i32)
  (i32.eq (i32.and (call $.unit (local.get $text) (local.get $at)) (i32.const 0xF800)) (i32.const 0xD800)))

(func $.text_length (param $text externref) (result i32) (local $size i32) (local $at i32) (local $halves i32)
  (local.set $size (call $.text_size (local.get $text)))
  (if (i32.gt_u (local.get $size) (i32.const 32))
    (then (if (i32.eqz (call $.has_pairs (local.get $text))) (then (return (local.get $size))))))
  (loop $next
    (if (i32.lt_u (local.get $at) (local.get $size))
      (then
        (local.set $halves (i32.add (local.get $halves) (call $.is_half (local.get $text) (local.get $at))))
        (local.set $at (i32.add (local.get $at) (i32.const 1)))
        (br $next))))
  (i32.sub (local.get $size) (i32.shr_u (local.get $halves) (i32.const 1))))

(func $.text_previous (param $text externref) (param $at i32) (result i32)
  (local.set $at (i32.sub (local.get $at) (i32.const 1)))
  (i32.sub (local.get $at) (call $.is_half (local.get $text) (local.get $at))))

(func $.text_advance (param $text externref) (param $at i32) (param $count i32) (result i32) (local $size i32)
  (local.set $size (call $.text_size (local.get $text)))
  (loop $next
    (if (i32.eqz (local.get $count)) (then (return (local.get $at))))
    (if (i32.lt_u (local.get $at) (local.get $size))
      (then
        (if (call $.is_half (local.get $text) (local.get $at))
          (then (local.set $at (i32.add (local.get $at) (i32.const 1)))))
        (local.set $at (i32.add (local.get $at) (i32.const 1)))
        (local.set $count (i32.sub (local.get $count) (i32.const 1)))
        (br $next))))
  (i32.const -1))

;; What is near is found sooner than the host can be called.
(func $.text_find_char (param $text externref) (param $c i32) (param $at i32) (result i32) (local $size i32)
  (local $far i32)
  (if (i32.gt_u (local.get $c) (i32.const 0xFFFF))
    (then (return (call $.text_find (local.get $text) (call $.text_of_char (local.get $c)) (local.get $at)))))
  (local.set $size (call $.text_size (local.get $text)))
  (local.set $far (i32.add (local.get $at) (i32.const 24)))
  (loop $next
    (if (i32.ge_u (local.get $at) (local.get $size)) (then (return (i32.const -1))))
    (if (i32.eq (call $.unit (local.get $text) (local.get $at)) (local.get $c)) (then (return (local.get $at))))
    (br_if $next (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 1))) (local.get $far))))
  (call $.find_unit (local.get $text) (local.get $c) (local.get $at)))

(func $.text_matches (param $text externref) (param $at i32) (param $part externref) (result i32) (local $i i32)
  (loop $next
    (if (i32.ge_u (local.get $i) (call $.text_size (local.get $part))) (then (return (i32.const 1))))
    (if (i32.eq (call $.unit (local.get $part) (local.get $i))
      (call $.unit (local.get $text) (i32.add (local.get $at) (local.get $i))))
      (then (local.set $i (i32.add (local.get $i) (i32.const 1))) (br $next))))
  (i32.const 0))

;; The library's own loops are as quick as these shortcuts could be.
(func $.plain_chars (param $text externref) (result (ref null $.numbers)) (ref.null none))
(func $.ascii_recased (param $text externref) (param $first i32) (result externref) (ref.null extern))

(func $.order (param $a i32) (param $b i32) (result i32)
  (i32.sub (i32.gt_s (local.get $a) (local.get $b)) (i32.lt_s (local.get $a) (local.get $b))))

;; The first units that differ start two characters, or end two that start alike.
(func $.text_compare (param $a externref) (param $b externref) (result i32) (local $at i32) (local $left i32)
  (local $right i32)
  (if (i32.or (ref.is_null (local.get $a)) (ref.is_null (local.get $b)))
    (then (return (i32.sub (ref.is_null (local.get $b)) (ref.is_null (local.get $a))))))
  (local.set $left (call $.text_size (local.get $a)))
  (local.set $right (call $.text_size (local.get $b)))
  (loop $next
    (if (i32.or (i32.ge_u (local.get $at) (local.get $left)) (i32.ge_u (local.get $at) (local.get $right)))
      (then (return (call $.order (local.get $left) (local.get $right)))))
    (if (i32.eq (call $.unit (local.get $a) (local.get $at)) (call $.unit (local.get $b) (local.get $at)))
      (then (local.set $at (i32.add (local.get $at) (i32.const 1))) (br $next))))
  (call $.order (call $.text_char (local.get $a) (local.get $at)) (call $.text_char (local.get $b) (local.get $at))))

;; FNV-1a, over units.
(func $.hash_text (param $text externref) (result i32) (local $at i32) (local $hash i32)
  (if (ref.is_null (local.get $text)) (then (return (i32.const 0))))
  (local.set $hash (i32.const -2128831035))
  (loop $next
    (if (i32.lt_u (local.get $at) (call $.text_size (local.get $text)))
      (then
        (local.set $hash (i32.mul (i32.xor (local.get $hash) (call $.unit (local.get $text) (local.get $at)))
          (i32.const 16777619)))
        (local.set $at (i32.add (local.get $at) (i32.const 1)))
        (br $next))))
  (local.get $hash))

;; A loop asks for one string's note again and again, so the last answer is kept on this side.
(import "host" "find_note" (func $.find_note (param $text externref)))
(import "host" "keep_note" (func $.keep_note (param $text externref) (param $object anyref) (param $type i32)))
(global $.noted_text (mut externref) (ref.null extern))
(global $.note_object (mut anyref) (ref.null none))
(global $.note_type (mut i32) (i32.const 0))

(func $.offer_note (param $text externref) (param $object anyref) (param $type i32)
  (global.set $.noted_text (local.get $text))
  (global.set $.note_object (local.get $object))
  (global.set $.note_type (local.get $type)))

(func $.text_note (param $text externref) (result anyref) (result i32)
  (if (i32.eqz (call $.text_equal (local.get $text) (global.get $.noted_text)))
    (then (call $.find_note (local.get $text))))
  ;; It may be an equal string and not the same one, which takes longer to find out.
  (global.set $.noted_text (local.get $text))
  (global.get $.note_object)
  (global.get $.note_type))

(func $.text_keep_note (param $text externref) (param $object anyref) (param $type i32)
  (call $.keep_note (local.get $text) (local.get $object) (local.get $type))
  (call $.offer_note (local.get $text) (local.get $object) (local.get $type)))
