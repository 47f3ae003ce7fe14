#include "services/cli/schema/csharp.hpp"

#include "services/cli/schema/source_text.hpp"

#include <map>

namespace tickwire {
namespace {

/// The members of a class or struct. None may hide a member of `object`, or the class `Field`, or be named as
/// its own type is.
Identifiers csharp_scope(std::set<std::string> reserved) {
    reserved.insert({"Equals", "Field", "Finalize", "GetHashCode", "GetType", "MemberwiseClone",
                     "ReferenceEquals", "ToString"});
    return Identifiers{std::move(reserved)};
}

/// A scope of types, which must also hide none of the types and namespaces that the code names.
Identifiers csharp_type_scope() {
    return csharp_scope({"Game", "Input", "IReadOnlyDictionary", "IReadOnlyList", "IStruct", "Kind",
                         "Members", "Quat", "ReadOnlyMemory", "Reply", "Room", "System", "Tickwire", "Vec2",
                         "Vec3"});
}

class CSharpPrinter {
public:
    explicit CSharpPrinter(std::string_view game) : game_(game), game_class_(types_.add(game)) {}

    std::string print(const Schema& schema) {
        // The kinds are named first, so that an enum or a struct gives way to them.
        std::vector<Class> classes;
        const auto add = [&](const Kind& kind, const char* summary, const Kind* reply = nullptr) {
            classes.push_back({types_.add(kind.name()), summary, &kind, kind.name(), reply});
        };
        for (const Kind& kind : schema.entities) add(kind, "An entity.");
        classes.push_back({"Room", "The values that belong to no entity.", &schema.room});
        classes.push_back({"Input", "What a player holds in one tick.", &schema.input});
        for (const Kind& kind : schema.events) add(kind, "An event.");
        for (const RequestKind& request : schema.requests) add(request.args, "A request.", &request.reply);

        code_.line(banner_for(game_));
        for (const char* used : {"System", "System.Collections.Generic", "Tickwire"})
            code_.line(std::string{"using "} + used + ";");
        begin("public static class " + game_class_);
        code_.line("public const string Game = " + in_quotes(game_) + ";");
        for (const Class& each : classes) print_class(each);
        for (const Enum& each : enums_) print_enum(each);
        for (const Struct& each : structs_) print_struct(each);
        code_.close("}");
        return code_.text();
    }

private:
    struct Class {
        std::string name;
        std::string summary;
        const Kind* kind = nullptr;
        /// Empty for the room, the input and a reply, whose kinds' names `check` does not look at.
        std::string kind_name = {};
        const Kind* reply = nullptr;
    };

    /// A `Field<type>`, and the expression that makes it.
    struct Declaration {
        std::string type;
        std::string expression;
    };

    struct Member {
        const Property* property = nullptr;
        Declaration field;
    };

    struct Struct {
        std::string name;
        std::vector<Member> members;
    };

    struct Enum {
        std::string name;
        std::vector<std::string> constants;
    };

    void begin(const std::string& heading, const std::string& summary = "") {
        code_.gap();
        comment(summary);
        code_.line(heading);
        code_.open("{");
    }

    void comment(const std::string& summary) {
        if (!summary.empty()) code_.line("/// <summary>" + summary + "</summary>");
    }

    void print_class(const Class& printed) {
        begin("public static class " + printed.name, printed.summary);
        Identifiers scope = csharp_scope({game_class_, printed.name, "Kind", "Reply"});
        std::string arguments = in_quotes(printed.kind_name);
        for (const Property& property : printed.kind->properties()) {
            const std::string name = scope.add(property.name);
            const auto [type, expression] = declare(property, property.name, {printed.name, property.name});
            comment(remarks_on(property));
            code_.line("public static readonly Field<" + type + "> " + name + " = " + expression + ";");
            arguments += ", " + name;
        }
        code_.line("public static readonly Kind Kind = new Kind(" + arguments + ");");
        if (printed.reply != nullptr) print_class({"Reply", "", printed.reply});
        code_.close("}");
    }

    void print_enum(const Enum& printed) {
        begin("public enum " + printed.name);
        for (const std::string& constant : printed.constants) code_.line(constant + ",");
        code_.close("}");
    }

    void print_struct(const Struct& printed) {
        Identifiers scope = csharp_scope({game_class_, printed.name});
        std::vector<std::string> names;
        begin("public struct " + printed.name + " : IStruct");
        for (const auto& [property, field] : printed.members) {
            comment(remarks_on(*property));
            code_.line("public " + field.type + " " + names.emplace_back(scope.add(property->name)) + ";");
        }
        code_.gap();
        for (std::size_t index = 0; index < names.size(); ++index) {
            const auto& [type, expression] = printed.members[index].field;
            code_.line("static readonly Field<" + type + "> field" + names[index] + " = " + expression + ";");
        }
        begin("void IStruct.Visit(Members members)");
        for (const std::string& name : names) code_.line("members.Add(field" + name + ", ref " + name + ");");
        code_.close("}");
        code_.close("}");
    }

    /// Where a value is, which its enum or struct is named after.
    struct Place {
        std::string owner;
        std::string name;
    };

    /// `name` is empty for the items of a list or map.
    Declaration declare(const Property& property, const std::string& name, const Place& place) {
        Declaration field = property.list ? declare_items(Type::list, {.type = property.type}, name, place)
                                          : declare_type(property, name, place);
        if (property.max_length != 0)
            field.expression += ".With(maxLength: " + std::to_string(property.max_length) + ")";
        return field;
    }

    Declaration declare_type(const Property& property, const std::string& name, const Place& place) {
        const auto made_by = [&name](const std::string& factory, const std::string& type) {
            return Declaration{type, "Field." + factory + "(" + in_quotes(name) + ")"};
        };
        switch (property.type) {
            case Type::scalar: return made_by("Scalar", "double");
            case Type::vec2: return made_by("Vec2", "Vec2");
            case Type::vec3: return made_by("Vec3", "Vec3");
            case Type::angle: return made_by("Angle", "double");
            case Type::quaternion: return made_by("Quaternion", "Quat");
            case Type::integer: return made_by("Integer", "long");
            case Type::boolean: return made_by("Boolean", "bool");
            case Type::string: return made_by("String", "string");
            case Type::bytes: return made_by("Bytes", "ReadOnlyMemory<byte>");
            case Type::int64: return made_by("Int64", "long");
            case Type::enumeration: return declare_enum(property.values, name, place);
            case Type::structure: {
                const std::string type = struct_of(property.fields, place);
                return made_by("Struct<" + type + ">", type);
            }
            default: return declare_items(property.type, property.fields[0], name, place);
        }
    }

    Declaration declare_items(Type container, const Property& item, const std::string& name,
                              const Place& place) {
        const auto [type, expression] = declare(item, "", {place.owner, place.name + "-item"});
        const std::string arguments = "(" + in_quotes(name) + ", " + expression + ")";
        if (container == Type::list) return {"IReadOnlyList<" + type + ">", "Field.List" + arguments};
        return {"IReadOnlyDictionary<string, " + type + ">", "Field.Map" + arguments};
    }

    /// Enums with the same values are one type.
    Declaration declare_enum(const std::vector<std::string>& values, const std::string& name,
                             const Place& place) {
        const auto [known, is_new] = enum_indices_.try_emplace(values, enums_.size());
        if (is_new) {
            Enum& added = enums_.emplace_back(Enum{name_type(place), {}});
            Identifiers scope;
            for (const std::string& value : values) added.constants.push_back(scope.add(value));
        }
        const Enum& type = enums_[known->second];
        // In full, since a field often has the name of its enum.
        const std::string prefix = game_class_ + "." + type.name + ".";
        std::string arguments = in_quotes(name);
        for (std::size_t index = 0; index < values.size(); ++index)
            arguments += ", (" + in_quotes(values[index]) + ", " + prefix + type.constants[index] + ")";
        return {type.name, "Field.Enum(" + arguments + ")"};
    }

    /// Structs with the same fields are one type, so that a value can go from an entity into an event.
    std::string struct_of(const std::vector<Property>& fields, const Place& place) {
        std::vector<Member> members;
        std::string signature;
        for (const Property& field : fields) {
            members.push_back({&field, declare(field, field.name, {place.name, field.name})});
            signature += members.back().field.expression + remarks_on(field);
        }
        const auto [known, is_new] = struct_indices_.try_emplace(signature, structs_.size());
        if (is_new) structs_.push_back({name_type(place), std::move(members)});
        return structs_[known->second].name;
    }

    std::string name_type(const Place& place) {
        return types_.add(types_.is_free(place.name) ? place.name : place.owner + "-" + place.name);
    }

    std::string_view game_;
    Identifiers types_ = csharp_type_scope();
    std::string game_class_;
    std::vector<Enum> enums_;
    std::map<std::vector<std::string>, std::size_t> enum_indices_;
    std::vector<Struct> structs_;
    std::map<std::string, std::size_t> struct_indices_;
    SourceText code_{4};
};

}  // namespace

std::string csharp_definitions(std::string_view game, const Schema& schema) {
    return CSharpPrinter{game}.print(schema);
}

}  // namespace tickwire
