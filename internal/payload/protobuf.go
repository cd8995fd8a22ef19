package payload

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bufbuild/protocompile"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/descriptorpb"
	"google.golang.org/protobuf/types/dynamicpb"

	"github.com/twsrun/twsrun/internal/diag"
	"github.com/twsrun/twsrun/internal/value"
	"github.com/twsrun/twsrun/internal/value/protovalue"
)

// Protobuf reads the schema of a message from a .proto file, or from a descriptor set as protoc writes it.
// The file and its imports lie under root.
func Protobuf(root, file, message string) (Format, error) {
	files, err := protoFiles(root, file)
	if err != nil {
		return Format{}, fmt.Errorf("cannot read the protobuf schema %s: %w", file, err)
	}
	d, err := findMessage(files, message)
	if err != nil {
		return Format{}, fmt.Errorf("%s: %w", file, err)
	}
	c := protovalue.For(d)
	encode := func(written value.Value) ([]byte, error) {
		m := dynamicpb.NewMessage(d)
		v, err := value.Coerce(written, c.Type)
		if err == nil {
			err = c.Decode(v, m)
		}
		if err != nil {
			return nil, err
		}
		return proto.MarshalOptions{Deterministic: true}.Marshal(m)
	}
	decode := func(data []byte) (value.Value, error) {
		m := dynamicpb.NewMessage(d)
		if proto.Unmarshal(data, m) != nil { // whose words change from build to build
			return value.Value{}, fmt.Errorf("the bytes are no %s", d.FullName())
		}
		return c.Encode(m)
	}
	return Format{Type: c.Type, encode: encode, decode: decode, indexes: indexesOf(d)}, nil
}

func protoFiles(root, file string) (files []protoreflect.FileDescriptor, err error) {
	path := filepath.Join(root, file)
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if strings.EqualFold(filepath.Ext(file), ".proto") {
		return compileProto(root, path)
	}
	var set descriptorpb.FileDescriptorSet
	if proto.Unmarshal(text, &set) != nil {
		return nil, fmt.Errorf("it is not a descriptor set, and its name does not end in .proto")
	}
	registry, err := protodesc.NewFiles(&set)
	if err != nil {
		return nil, fmt.Errorf("%w; give protoc the flag --include_imports", err)
	}
	return slices.Collect(registry.RangeFiles), nil
}

// compileProto looks for an import beside the file, and then in each folder above it up to the root.
func compileProto(root, path string) ([]protoreflect.FileDescriptor, error) {
	folders := []string{filepath.Dir(path)}
	for last := folders[0]; last != filepath.Clean(root) && last != filepath.Dir(last); {
		last = filepath.Dir(last)
		folders = append(folders, last)
	}
	compiler := protocompile.Compiler{
		Resolver: protocompile.WithStandardImports(&protocompile.SourceResolver{ImportPaths: folders}),
	}
	compiled, err := compiler.Compile(context.Background(), filepath.Base(path))
	if err != nil {
		return nil, err
	}
	return []protoreflect.FileDescriptor{compiled[0]}, nil
}

// findMessage takes a full name, or an end of it that only one message has.
func findMessage(files []protoreflect.FileDescriptor, name string) (protoreflect.MessageDescriptor, error) {
	var all, fitting []protoreflect.MessageDescriptor
	for _, file := range files {
		all = appendMessages(all, file.Messages())
	}
	for _, d := range all {
		if string(d.FullName()) == name {
			return d, nil
		}
		if strings.HasSuffix(string(d.FullName()), "."+name) {
			fitting = append(fitting, d)
		}
	}
	switch len(fitting) {
	case 0:
		return nil, diag.Listing("message", name, namesOf(all))
	case 1:
		return fitting[0], nil
	default:
		return nil, fmt.Errorf("several messages are called %s; write %s", name, strings.Join(namesOf(fitting), " or "))
	}
}

func appendMessages(all []protoreflect.MessageDescriptor, more protoreflect.MessageDescriptors) (
	_ []protoreflect.MessageDescriptor,
) {
	for i := range more.Len() {
		if d := more.Get(i); !d.IsMapEntry() {
			all = appendMessages(append(all, d), d.Messages())
		}
	}
	return all
}

func namesOf(messages []protoreflect.MessageDescriptor) (names []string) {
	for _, d := range messages {
		names = append(names, string(d.FullName()))
	}
	slices.Sort(names)
	return names
}

func indexesOf(d protoreflect.MessageDescriptor) []int {
	if outer, isNested := d.Parent().(protoreflect.MessageDescriptor); isNested {
		return append(indexesOf(outer), d.Index())
	}
	return []int{d.Index()}
}
