package jxa

import (
	"math"
	"reflect"
	"time"

	"github.com/dop251/goja"
)

// bridge converts a script's value as the bridge does on the way in.
func (s *Script) bridge(value goja.Value) Bridged {
	if goja.IsNull(value) || goja.IsUndefined(value) {
		s.Crash("-[NSNull length]: unrecognized selector: null is not nil; pass $()")
	}
	if object, ok := value.(*goja.Object); ok && object.ClassName() == "Array" {
		array := &nsArray{}
		s.vm.ForOf(object, func(item goja.Value) bool {
			array.items = append(array.items, s.bridge(item))
			return true
		})
		return array
	}
	switch v := value.Export().(type) {
	case *wrapper:
		if v.isRef {
			s.Crash("Segmentation fault: Ref()")
		}
		return v.value
	case string:
		return nsString(v)
	case time.Time:
		return nsDate{v}
	case int64:
		return nsNumber(v)
	case float64:
		return nsNumber(v)
	}
	s.throw(ErrCoercion)
	return nil
}

func (s *Script) toObjC(value goja.Value, want reflect.Type) reflect.Value {
	switch reflect.Zero(want).Interface().(type) {
	case bool:
		return reflect.ValueOf(value.ToBoolean())
	case int, uint, float64:
		if math.IsNaN(value.ToFloat()) {
			s.throw(ErrCoercion)
		}
		if want.Kind() == reflect.Float64 {
			return reflect.ValueOf(value.ToFloat())
		}
		return reflect.ValueOf(value.ToInteger()).Convert(want)
	case *ErrorOut:
		out := &ErrorOut{&wrapper{}}
		if target, ok := value.Export().(*wrapper); ok && s.bridge(value) == nil {
			out.target = target
		}
		return reflect.ValueOf(out)
	case Size:
		fields := value.ToObject(s.vm)
		if fields.Get("width") == nil || fields.Get("height") == nil {
			s.throw(ErrCoercion)
		}
		return reflect.ValueOf(Size{fields.Get("width").ToFloat(), fields.Get("height").ToFloat()})
	case Block:
		return reflect.ValueOf(s.block(value))
	}
	return s.unbox(s.bridge(value), want)
}

func (s *Script) block(value goja.Value) Block {
	function, ok := goja.AssertFunction(value)
	if !ok {
		s.throw(ErrCoercion)
	}
	return func(arguments ...any) {
		s.blocks = append(s.blocks, func() {
			var values []goja.Value
			for _, argument := range arguments {
				values = append(values, s.fromObjC(reflect.ValueOf(argument)))
			}
			if _, err := function(goja.Undefined(), values...); err != nil {
				s.Crash("exception in a block: " + err.Error())
			}
		})
	}
}

func (s *Script) unbox(object Bridged, want reflect.Type) reflect.Value {
	if object == nil {
		return reflect.Zero(want)
	}
	candidates := []any{object}
	switch v := object.(type) {
	case nsString:
		text := string(v)
		candidates = append(candidates, text, &text)
	case nsDate:
		candidates = append(candidates, v.at)
	case nsNumber:
		candidates = append(candidates, int(v))
	case *nsArray:
		if want.Kind() == reflect.Slice {
			slice := reflect.MakeSlice(want, 0, len(v.items))
			for _, item := range v.items {
				slice = reflect.Append(slice, s.unbox(item, want.Elem()))
			}
			return slice
		}
	}
	for _, candidate := range candidates {
		if reflect.TypeOf(candidate).AssignableTo(want) {
			return reflect.ValueOf(candidate)
		}
	}
	s.Crash("unrecognized selector sent to an instance of " + object.Kinds()[0])
	return reflect.Value{}
}

func (s *Script) unwrap(value goja.Value, deep bool) goja.Value {
	held, ok := value.Export().(*wrapper)
	if !ok {
		return value
	}
	switch v := held.value.(type) {
	case nil:
		return goja.Undefined()
	case nsString:
		return s.vm.ToValue(string(v))
	case nsNumber:
		return s.vm.ToValue(float64(v))
	case nsDate:
		return s.date(v.at)
	case *nsArray:
		items := make([]any, len(v.items))
		for i, item := range v.items {
			items[i] = s.wrap(item)
			if deep {
				items[i] = s.unwrap(s.wrap(item), true)
			}
		}
		return s.vm.NewArray(items...)
	}
	return value
}
